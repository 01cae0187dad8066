"""`make cluster`: the layout of compose.yaml on loopback, with no containers and throwaway data."""

import asyncio
import os
import secrets
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server, check_version, connected
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store import layout
from dixit_cli.commands.serve import SERVICES
from dixit_cli.options import environment_for
from dixit_cli.running import run_until_stopped
from dixit_cli.supervisor.children import Child
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.nats_program import find_program
from dixit_cli.supervisor.ports import free_ports
from dixit_client import Client, RefusedError
from dixit_schemas.subjects import BOTS

NODES = 3
DIXIT_HOST = (sys.executable, "-m", "dixit_cli")


class Cluster:
    def __init__(self, folder: Path, instances: int, command: Sequence[str]) -> None:
        self.folder = folder
        self.nodes: dict[str, Child] = {}
        self.services: dict[str, Child] = {}
        self._command = command
        self._password = f"p{secrets.token_hex(16)}"
        ports = free_ports(2 * NODES + instances)
        self._clients, self._peers = ports[:NODES], ports[NODES : 2 * NODES]
        self.gateways = [f"http://127.0.0.1:{port}" for port in ports[2 * NODES :]]

    def server(self, user: str = "dixit_host") -> Server:
        urls = (f"nats://{user}:{self._password}@127.0.0.1:{port}" for port in self._clients)
        return Server(",".join(urls), replicas=NODES)

    def start_node(self, place: int) -> None:
        program, version = find_program()
        check_version(version, NODES)
        name = f"nats-{place + 1}"
        variables = {
            "NODE_NAME": name,
            "NODE_CLIENTS": f"127.0.0.1:{self._clients[place]}",
            "NODE_PEERS": f"127.0.0.1:{self._peers[place]}",
            "NODE_STORE": self.folder / name,
            **{f"{who}_PASSWORD": self._password for who in ("HOST", "BOTS", "ADMIN", "ROUTE")},
            **{
                f"ROUTE_{number}": f"nats://route:{self._password}@127.0.0.1:{port}"
                for number, port in enumerate(self._peers, 1)
            },
        }
        config, log = Path(__file__).with_name("node.conf"), self.folder / f"{name}.log"
        quoted = {variable: f'"{value}"' for variable, value in variables.items()}
        self.nodes[name] = Child(name, [program, "-c", str(config), "-l", str(log)], quoted)

    def start_service(self, service: str, place: int) -> None:
        name, port = f"{service}-{place + 1}", self.gateways[place].rpartition(":")[2]
        command = [*self._command, "serve", service, "--port", port]
        server = self.server(BOTS) if service == BOTS else self.server()
        variables = environment_for(server) | {"DIXIT_DATA": str(self.folder)}
        self.services[name] = Child(name, command, variables)

    async def keep_up(self) -> None:
        while True:
            for child in (*self.nodes.values(), *self.services.values()):
                child.revive()
            await asyncio.sleep(0.1)

    async def until_ready(self, with_gateways: bool) -> None:
        give_up = time.monotonic() + 180
        while time.monotonic() < give_up:
            with suppress(SetupError, RefusedError):
                async with connected(self.server()) as nc:
                    await layout.prepare(nc, NODES)
                if not with_gateways or all([await _is_ready(url) for url in self.gateways]):
                    return
            await asyncio.sleep(0.3)
        raise SetupError(f"The cluster did not become ready. The nodes' logs are in {self.folder}.")


async def _is_ready(gateway: str) -> bool:
    async with Client.http(gateway, patience=0) as client:
        return await client.ready()


@asynccontextmanager
async def cluster(
    services: Sequence[str] = SERVICES, instances: int = 2, command: Sequence[str] = DIXIT_HOST
) -> AsyncIterator[Cluster]:
    """Whatever dies is started again."""
    async with AsyncExitStack() as stack:
        running = Cluster(Path(stack.enter_context(TemporaryDirectory())), instances, command)

        @stack.push_async_callback
        async def stop() -> None:
            for children in (running.services, running.nodes):
                await asyncio.gather(*(child.stop() for child in children.values()))

        tasks = Tasks()
        stack.push_async_callback(tasks.aclose)
        tasks.start(running.keep_up())
        for place in range(NODES):
            running.start_node(place)
        await running.until_ready(with_gateways=False)
        for place in range(instances):
            for service in services:
                running.start_service(service, place)
        await running.until_ready(with_gateways=True)
        yield running


def take_turns() -> None:
    """Keep this process's children from interrupting one another with every message.

    On a full machine each then works through a batch while its caches are warm. Their share of
    the CPU stays the same, and so does a policy that the operator has chosen.
    """
    with suppress(OSError):
        if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


async def main() -> None:
    take_turns()
    async with cluster() as running:
        folder = Folder(running.folder)
        with folder.locked():
            folder.announce(running.server(), running.gateways[0])
            print(f"Dixit is ready: {' and '.join(running.gateways)} (process {os.getpid()})")
            print(f"  For other commands: export DIXIT_DATA={folder.path}")
            print("  Press Ctrl-C to stop. The games are not kept.", flush=True)
            await asyncio.Event().wait()


if __name__ == "__main__":
    run_until_stopped(main())

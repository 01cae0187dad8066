"""`make cluster`: the layout of compose.yaml on loopback, with no containers and throwaway data."""

import asyncio
import os
import secrets
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nats.errors

from dixit_bus.cluster.nodes import ask_nodes
from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server, check_version, connected
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store import layout
from dixit_cli.commands.serve import SERVICES
from dixit_cli.options import environment_for
from dixit_cli.running import run_until_stopped
from dixit_cli.supervisor.children import Child, say
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.nats_program import find_program
from dixit_cli.supervisor.ports import free_ports
from dixit_client import Client, RefusedError
from dixit_schemas.subjects import BOTS
from infra.cluster.machines import Machines

NODE_NAMES = ("nats-1", "nats-2", "nats-3")
NODES = len(NODE_NAMES)
_SLOW_SECONDS, _HEAL_SECONDS = 20, 240
DIXIT_HOST = (sys.executable, "-m", "dixit_cli")


class Cluster:
    def __init__(
        self, folder: Path, instances: int, nats_server: str, machines: Machines | None
    ) -> None:
        self.folder = folder
        self.nodes: dict[str, Child] = {}
        self.services: dict[str, Child] = {}
        self.machines = machines
        self._nats_server = nats_server
        self._kept_down: set[str] = set()
        self._password = f"p{secrets.token_hex(16)}"
        ports = free_ports(2 * NODES + instances)
        hosts = [machines.address(name) if machines else "127.0.0.1" for name in NODE_NAMES]
        listeners = [f"{host}:{port}" for host, port in zip(2 * hosts, ports, strict=False)]
        self._clients, self._peers = listeners[:NODES], listeners[NODES:]
        self.gateways = [f"http://127.0.0.1:{port}" for port in ports[2 * NODES :]]

    def server(self, user: str = "dixit_host") -> Server:
        urls = (f"nats://{user}:{self._password}@{address}" for address in self._clients)
        return Server(",".join(urls), replicas=NODES)

    def start_node(self, place: int) -> None:
        name = NODE_NAMES[place]
        variables = {
            "NODE_NAME": name,
            "NODE_CLIENTS": self._clients[place],
            "NODE_PEERS": self._peers[place],
            "NODE_STORE": self.folder / name,
            **{f"{who}_PASSWORD": self._password for who in ("HOST", "BOTS", "ADMIN", "ROUTE")},
            **{
                f"ROUTE_{number}": f"nats://route:{self._password}@{address}"
                for number, address in enumerate(self._peers, 1)
            },
        }
        config, log = Path(__file__).with_name("node.conf"), self.folder / f"{name}.log"
        quoted = {variable: f'"{value}"' for variable, value in variables.items()}
        command = [self._nats_server, "-c", str(config), "-l", str(log)]
        if self.machines:
            command = self.machines.on(name, *command)
        self.nodes[name] = Child(name, command, quoted)

    def start_service(self, service: str, place: int, dixit_host: Sequence[str]) -> None:
        name, port = f"{service}-{place + 1}", self.gateways[place].rpartition(":")[2]
        command = [*dixit_host, "serve", service, "--port", port]
        server = self.server(BOTS) if service == BOTS else self.server()
        variables = environment_for(server) | {"DIXIT_DATA": str(self.folder)}
        self.services[name] = Child(name, command, variables)

    async def keep_up(self) -> None:
        while True:
            for child in (*self.nodes.values(), *self.services.values()):
                if child.name not in self._kept_down:
                    child.revive()
            await asyncio.sleep(0.1)

    @asynccontextmanager
    async def stopped(self, child: Child, signal: int) -> AsyncIterator[None]:
        """It has exited on that signal, and is started again afterwards."""
        self._kept_down.add(child.name)
        try:
            child.signal(signal)
            async with asyncio.timeout(60):
                while child.alive:
                    await asyncio.sleep(0.02)
            yield
        finally:
            self._kept_down.remove(child.name)

    async def until_whole(self) -> None:
        """As `dixit-host doctor` tells: only then may another node be stopped."""
        give_up, troubles, told = time.monotonic() + _HEAL_SECONDS, None, None
        while time.monotonic() < give_up:
            with suppress(SetupError, nats.errors.Error):
                async with connected(self.server()) as nc:
                    if (troubles := await ask_nodes(nc, self.nodes)) == {}:
                        return
            if give_up - time.monotonic() < _HEAL_SECONDS - _SLOW_SECONDS and troubles != told:
                say(f"The cluster is slow to heal: {(told := troubles)}")
            await asyncio.sleep(0.2)
        raise TimeoutError(f"The cluster did not heal: {troubles}")

    async def until_ready(self, with_gateways: bool) -> None:
        give_up = time.monotonic() + 180
        while time.monotonic() < give_up:
            with suppress(SetupError):
                async with connected(self.server()) as nc:
                    await layout.prepare(nc, NODES)
                if not with_gateways or await self.gateways_are_ready():
                    return
            await asyncio.sleep(0.3)
        raise SetupError(f"The cluster did not become ready. The nodes' logs are in {self.folder}.")

    async def gateways_are_ready(self) -> bool:
        return all([await _is_ready(url) for url in self.gateways])


async def _is_ready(gateway: str) -> bool:
    with suppress(RefusedError):
        async with Client.http(gateway, patience=0) as client:
            return await client.ready()
    return False


@asynccontextmanager
async def cluster(
    services: Sequence[str] = SERVICES,
    instances: int = 2,
    command: Sequence[str] = DIXIT_HOST,
    apart: bool = False,
) -> AsyncIterator[Cluster]:
    """Whatever dies is started again. `apart` gives each node a network and a disk of its own."""
    async with AsyncExitStack() as stack:
        folder, machines = Path(stack.enter_context(TemporaryDirectory())), None
        # Now, since it may need a download, and the machines have no way out.
        nats_server, version = find_program()
        check_version(version, NODES)
        if apart:
            machines = stack.enter_context(closing(Machines(folder)))
            for name in NODE_NAMES:
                machines.add(name)
        running = Cluster(folder, instances, nats_server, machines)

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
                running.start_service(service, place, command)
        await running.until_ready(with_gateways="gateway" in services)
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

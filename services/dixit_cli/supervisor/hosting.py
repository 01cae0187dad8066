"""Starting a whole host, keeping it up, and stopping it."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_cli.options import Target, arguments_for, environment_for
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.children import Child, say, wait_until
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.opening import opened
from dixit_cli.supervisor.own_server import check_syncing
from dixit_cli.supervisor.ports import check_port, listens
from dixit_cli.supervisor.spares import Spare
from dixit_client import Client
from dixit_gateway.addresses import local_url, shared_url
from dixit_gateway.settings import Settings
from dixit_operator.backup.restore_mark import refuse_half_restored
from dixit_schemas.subjects import OPERATOR

_ON_A_MOVES_WAY = ("game", "deck", "scoring", "gateway")


@dataclass(frozen=True)
class Hosting:
    folder: Folder
    server: Server
    children: Sequence[Child]

    async def keep_up(self, until: Callable[[], bool]) -> None:
        """Raises if the disk is nearly full."""
        while not until():
            # Stopping in good time is kinder to the stored games than a write that fails halfway.
            self.folder.check_space()
            for child in self.children:
                child.revive()
            await asyncio.sleep(0.1)


@asynccontextmanager
async def nats_of(
    target: Target, port: int | None = None, lock: int | None = None
) -> AsyncIterator[Hosting]:
    """Lock the folder, if there is no `lock` yet, and run its NATS or use the operator's."""
    folder = target.folder
    async with AsyncExitStack() as stack:
        lock = stack.enter_context(folder.locked()) if lock is None else lock
        folder.check_space()
        if target.given:
            yield Hosting(folder, target.given, ())
            return
        server, nats = await stack.enter_async_context(opened(folder, lock, port, target.fsync))
        yield Hosting(folder, server, [nats])


@asynccontextmanager
async def hosting(
    target: Target,
    services: Sequence[str],
    settings: Settings,
    nats_port: int | None = None,
    spares: Sequence[Spare] = (),
    lock: int | None = None,
) -> AsyncIterator[Hosting]:
    """Yields once games can be played."""
    async with nats_of(target, nats_port, lock) as base, connected(base.server) as nc:
        if "gateway" in services:
            check_port(settings.host, settings.port, "--port")
        await layout.prepare(nc, base.server.replicas)
        if target.given and target.fsync and (warning := await check_syncing(nc, base.server)):
            say(f"Warning: {warning}")
        await refuse_half_restored(nc)
        if embedded.is_embedded(base.folder, base.server):
            await embedded.admit_adapters(base.folder, nc)
        base.folder.announce(base.server, shared_url(settings) or local_url(settings))
        children = [
            _child(names, base, settings, spare)
            for names, spare in zip_longest(in_processes(services), spares)
        ]
        try:
            hint = "Its own message, above, says why."
            await wait_until(Client.on(nc, OPERATOR).ready, children, hint)
            if "gateway" in services:
                await wait_until(partial(listens, settings.host, settings.port), children, hint)
            yield Hosting(base.folder, base.server, [*base.children, *children])
        finally:
            await asyncio.gather(*(child.stop() for child in children))


def in_processes(services: Sequence[str]) -> list[list[str]]:
    """What a move passes through shares one process. What may think for seconds has another."""
    on_the_way = [name for name in services if name in _ON_A_MOVES_WAY]
    return [names for names in (on_the_way, [n for n in services if n not in on_the_way]) if names]


def _child(names: Sequence[str], base: Hosting, settings: Settings, spare: Spare | None) -> Child:
    arguments = ["serve", *names, *arguments_for(settings)]
    # Whether the server syncs has been settled here, once for all of them.
    variables = {"DIXIT_DATA": str(base.folder.path), "DIXIT_FSYNC": "off"}
    variables["DIXIT_RATE_LIMIT"] = "on" if settings.rate_limit else "off"
    variables |= environment_for(base.server)
    command = [sys.executable, "-P", "-m", "dixit_cli", *arguments]
    running = spare.become(arguments, variables) if spare else None
    return Child(f"The process of {', '.join(names)}", command, variables, running=running)

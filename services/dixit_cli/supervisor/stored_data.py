"""Reaching a host's stored games, whether it is running or not."""

import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import structlog
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import connected
from dixit_bus.store import layout
from dixit_cli.options import Target
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.hosting import nats_of
from dixit_operator.backup.restore_mark import refuse_half_restored


@asynccontextmanager
async def reach(
    target: Target, create: bool = False, restoring: bool = False
) -> AsyncIterator[Nats]:
    """Only with `create` may the data folder be new: a mistyped one must not pass for empty."""
    # Standard output is the command's answer, and may be JSON.
    structlog.configure(logger_factory=lambda *_: structlog.PrintLogger(sys.stderr))
    async with AsyncExitStack() as stack:
        server = target.find()
        if server is None:
            if not create and not (target.folder.path / "jetstream").is_dir():
                raise SetupError(
                    f"No host has kept games in {target.folder.path}. Give --data or --nats."
                )
            server = (await stack.enter_async_context(nats_of(target))).server
        nc = await stack.enter_async_context(connected(server))
        await layout.prepare(nc, server.replicas)
        if not restoring:
            await refuse_half_restored(nc)
        yield nc
        if create and embedded.is_embedded(target.folder, server):
            # Adapters may have been added, revoked or restored.
            await embedded.admit_adapters(target.folder, nc)

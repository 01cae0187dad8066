"""Leaving a node that is cut off from its cluster. It answers pings, so nats-py would stay."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial

import structlog
from nats.aio.client import Client as Nats

from dixit_bus.connection import ask
from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.contact import Contact
from dixit_bus.jetstream.requests import is_cluster
from dixit_bus.jetstream.stream import Stream
from dixit_bus.runtime.retry import retry
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store import layout
from dixit_schemas.subjects import BOTS, health

_LOOK_SECONDS = 0.5
_PATIENCE_SECONDS = 2
_log = structlog.get_logger()


@asynccontextmanager
async def staying_with_the_majority(nc: Nats, service: str) -> AsyncIterator[None]:
    """Meanwhile no read is believed from a node that is cut off."""
    if not is_cluster(nc):
        yield
        return
    if service == BOTS:
        # They may not use JetStream, and go where the game service has gone.
        contact = Contact(nc, partial(ask, nc, health(BOTS, "game"), b""))
    else:
        contact = Contact(nc, partial(Stream(nc, layout.ROLL).put, "dixit.roll.contact.any", b""))
    with contact.guarding_reads():
        async with aclosing(Tasks()) as tasks:
            tasks.see_through(partial(_watch, nc, contact))
            yield


async def _watch(nc: Nats, contact: Contact) -> None:
    # The next node in turn, and never by chance the same one.
    nc.options["dont_randomize"] = True
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        connection = nc.stats["reconnects"]
        try:
            await retry(contact.ensure, _PATIENCE_SECONDS)
        except Unavailable:
            if nc.is_connected and nc.stats["reconnects"] == connection and len(nc.servers) > 1:
                _log.warning("this NATS node reaches no majority, so the next one is tried")
                await nc.force_reconnect()

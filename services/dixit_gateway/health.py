"""Answering the health subject, as every service does."""

import secrets
from collections.abc import AsyncIterator
from contextlib import suppress

import nats.errors
from aiohttp import web
from msgspec import json
from nats.aio.msg import Msg

from dixit_gateway.context import GATEWAY
from dixit_schemas import subjects
from dixit_schemas.listing import Health


async def report(app: web.Application) -> AsyncIterator[None]:
    """For `app.cleanup_ctx`. A gateway follows no log and holds no games."""
    nc = app[GATEWAY].nc
    health = json.encode(Health("gateway", secrets.token_hex(4), True, 0, 0))

    async def answer(message: Msg) -> None:
        # A reply to any other subject could be stored in a stream.
        if message.reply.startswith(("_INBOX", "_R_.")):
            await nc.publish(message.reply, health)

    subscription = await nc.subscribe(subjects.health("*", "gateway"), cb=answer)
    yield
    with suppress(nats.errors.Error):
        await subscription.unsubscribe()

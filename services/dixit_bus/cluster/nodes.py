"""Asking a cluster's nodes whether each has caught up."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct, json
from nats.aio.client import Client as Nats

# Only the system account may ask this, unless it exports it as infra/cluster/node.conf does.
HEALTH = "$SYS.REQ.SERVER.PING.HEALTHZ"
_ANSWER_SECONDS = 2


class _Node(Struct):
    name: str


class _Health(Struct, frozen=True):
    status: str = "unavailable"
    error: str = ""


class _Answer(Struct):
    server: _Node
    data: _Health = _Health()


async def ask_nodes(nc: Nats, names: Iterable[str]) -> dict[str, str] | None:
    """What ails each that is not well, or None if this account may not ask."""
    silent, troubles = set(names), {}
    inbox = await nc.subscribe(nc.new_inbox())
    try:
        await nc.publish(HEALTH, reply=inbox.subject)
        with suppress(TimeoutError):
            async with asyncio.timeout(_ANSWER_SECONDS):
                while silent:
                    if not (reply := await inbox.next_msg(None)).data:
                        return None
                    answer = json.decode(reply.data, type=_Answer)
                    silent.discard(answer.server.name)
                    if answer.data.status != "ok":
                        troubles[answer.server.name] = answer.data.error or answer.data.status
    finally:
        await inbox.unsubscribe()
    return troubles | dict.fromkeys(sorted(silent), "it does not answer")

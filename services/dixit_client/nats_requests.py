"""Request and reply, on the path that every move takes.

nats-py's own `request` was a quarter of the gateway's profile, and on Python 3.11 it swallows a
cancellation that arrives together with the reply. This raises the same errors.
"""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from typing import NamedTuple

import nats.errors
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg

_KEPT_AS = "_dixit_requests"
_LOOK_SECONDS = 0.05


class Asked(NamedTuple):
    """A request that is answered in the process that asks."""

    subject: str
    data: bytes
    reply: asyncio.Future[bytes]


# Takes a subject, and gives whoever answers it in this process.
Nearby = Callable[[str], Callable[[Asked], Awaitable[None]] | None]


class _Requests:
    """One timer serves them all, so a timeout may come a little late."""

    def __init__(self, nc: Nats) -> None:
        self.inbox = nc.new_inbox()
        self.subscribed = False
        self.nearby: Nearby = lambda subject: None
        self.loop = asyncio.get_running_loop()
        self.numbers = itertools.count()
        self.waiting: dict[str, tuple[float, asyncio.Future[bytes]]] = {}
        self.timer: asyncio.TimerHandle | None = None

    async def receive(self, message: Msg) -> None:
        if (waiting := self.waiting.get(message.subject)) and not waiting[1].done():
            if message.headers and message.headers.get("Status") == "503":
                waiting[1].set_exception(nats.errors.NoRespondersError)
            else:
                waiting[1].set_result(message.data)

    def look(self) -> None:
        now = self.loop.time()
        for give_up, reply in self.waiting.values():
            if give_up <= now and not reply.done():
                reply.set_exception(nats.errors.TimeoutError)
        self.timer = self.loop.call_later(_LOOK_SECONDS, self.look) if self.waiting else None


def _requests_of(nc: Nats) -> _Requests:
    # Kept on the connection, so that all its users share one subscription, which ends with it.
    requests: _Requests | None = getattr(nc, _KEPT_AS, None)
    if requests is None:
        setattr(nc, _KEPT_AS, requests := _Requests(nc))
    return requests


def pass_on(nc: Nats, nearby: Nearby) -> None:
    _requests_of(nc).nearby = nearby


async def request(
    nc: Nats, subject: str, data: bytes, timeout: float, headers: dict[str, str] | None = None
) -> bytes:
    requests = _requests_of(nc)
    if not requests.subscribed:
        await nc.subscribe(f"{requests.inbox}.*", cb=requests.receive)
        requests.subscribed = True

    reply_to = f"{requests.inbox}.{next(requests.numbers)}"
    reply: asyncio.Future[bytes] = requests.loop.create_future()
    requests.waiting[reply_to] = requests.loop.time() + timeout, reply
    if requests.timer is None:
        requests.look()
    task = asyncio.current_task(requests.loop)
    cancelled = task and task.cancelling()
    try:
        if receive := requests.nearby(subject):
            await receive(Asked(subject, data, reply))
        else:
            await nc.publish(subject, data, reply_to, headers)
        # nats-py swallows a cancellation that comes while it waits for a full connection.
        if task and task.cancelling() != cancelled:
            raise asyncio.CancelledError
        return await reply
    finally:
        del requests.waiting[reply_to]
        reply.cancel()

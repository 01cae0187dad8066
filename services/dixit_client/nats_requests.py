"""Request and reply, on the path that every move takes.

nats-py's own `request` was a quarter of the gateway's profile, and on Python 3.11 it swallows a
cancellation that arrives together with the reply. This raises the same errors.

A cluster drops a request without a word when a leader steps down, a node stops or an instance is
frozen. So there, one that is safe to repeat is sent again until it is answered or its time is up.
"""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import nats.errors
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg

_KEPT_AS = "_dixit_requests"
_LOOK_SECONDS = 0.05
_REPEAT_SECONDS = 0.5
# A host that is only slow must not be buried in copies.
_REPEATS_A_LOOK = 10


class Asked(NamedTuple):
    """A request that is answered in the process that asks."""

    subject: str
    data: bytes
    reply: asyncio.Future[bytes]


# Takes a subject, and gives whoever answers it in this process.
Nearby = Callable[[str], Callable[[Asked], Awaitable[None]] | None]
# Judges each answer to a request that has been repeated. False waits for another. It may raise.
Settles = Callable[[bytes], bool]


def any_answer(answer: bytes) -> bool:
    return True


def is_cluster(nc: Nats) -> bool:
    # nats-py keeps what the server has said of itself, but does not show this part.
    return "cluster" in nc._server_info


@dataclass(slots=True)
class _Repeat:
    subject: str
    data: bytes
    headers: dict[str, str] | None
    settles: Settles
    connection: int
    due: float
    sent: bool = False


class _Requests:
    """One timer serves them all, so a timeout may come a little late."""

    def __init__(self, nc: Nats) -> None:
        self.nc = nc
        self.inbox = nc.new_inbox()
        self.subscribed = False
        self.nearby: Nearby = lambda subject: None
        self.loop = asyncio.get_running_loop()
        self.numbers = itertools.count()
        self.waiting: dict[str, tuple[float, asyncio.Future[bytes]]] = {}
        # In the order in which they are due.
        self.repeats: dict[str, _Repeat] = {}
        self.repeating: asyncio.Task[None] | None = None
        self.timer: asyncio.TimerHandle | None = None

    async def receive(self, message: Msg) -> None:
        if (waiting := self.waiting.get(message.subject)) and not waiting[1].done():
            if message.headers and message.headers.get("Status") == "503":
                waiting[1].set_exception(nats.errors.NoRespondersError)
            elif (repeat := self.repeats.get(message.subject)) and repeat.sent:
                try:
                    if repeat.settles(message.data):
                        waiting[1].set_result(message.data)
                except Exception as error:
                    waiting[1].set_exception(error)
            else:
                waiting[1].set_result(message.data)

    def look(self) -> None:
        now = self.loop.time()
        for give_up, reply in self.waiting.values():
            if give_up <= now and not reply.done():
                reply.set_exception(nats.errors.TimeoutError)
        if self._next_repeat() and (self.repeating is None or self.repeating.done()):
            self.repeating = self.loop.create_task(self._repeat())
        self.timer = self.loop.call_later(_LOOK_SECONDS, self.look) if self.waiting else None

    def _next_repeat(self) -> str | None:
        first = next(iter(self.repeats), None)
        due = first and self.repeats[first].due <= self.loop.time() and self.nc.is_connected
        return first if due else None

    async def _repeat(self) -> None:
        for _ in range(_REPEATS_A_LOOK):
            if reply_to := self._next_repeat():
                one = self.repeats[reply_to] = self.repeats.pop(reply_to)
                one.due, one.sent = self.loop.time() + _REPEAT_SECONDS, True
                if one.connection == self.nc.stats["reconnects"]:
                    with suppress(nats.errors.Error, OSError):
                        await self.nc.publish(one.subject, one.data, reply_to, one.headers)
                elif not (reply := self.waiting[reply_to][1]).done():
                    # The server may have come back with another history, so the caller decides.
                    reply.set_exception(nats.errors.TimeoutError)


def _requests_of(nc: Nats) -> _Requests:
    # Kept on the connection, so that all its users share one subscription, which ends with it.
    requests: _Requests | None = getattr(nc, _KEPT_AS, None)
    if requests is None:
        setattr(nc, _KEPT_AS, requests := _Requests(nc))
    return requests


def pass_on(nc: Nats, nearby: Nearby) -> None:
    _requests_of(nc).nearby = nearby


async def request(
    nc: Nats,
    subject: str,
    data: bytes,
    timeout: float,
    headers: dict[str, str] | None = None,
    repeat_until: Settles | None = None,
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
            if repeat_until and is_cluster(nc):
                when = nc.stats["reconnects"], requests.loop.time() + _REPEAT_SECONDS
                requests.repeats[reply_to] = _Repeat(subject, data, headers, repeat_until, *when)
            await nc.publish(subject, data, reply_to, headers)
        # nats-py swallows a cancellation that comes while it waits for a full connection.
        if task and task.cancelling() != cancelled:
            raise asyncio.CancelledError
        return await reply
    finally:
        del requests.waiting[reply_to]
        requests.repeats.pop(reply_to, None)
        reply.cancel()

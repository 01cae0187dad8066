"""Request and reply, on the path that every move takes.

nats-py's own `request` was a quarter of the gateway's profile, and on Python 3.11 it swallows a
cancellation that arrives together with the reply. This raises the same errors.
"""

import asyncio
import itertools

import nats.errors
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg

_KEPT_AS = "_dixit_requests"
_LOOK_SECONDS = 0.05


class _Requests:
    """One timer serves them all, so a timeout may come a little late."""

    def __init__(self, nc: Nats) -> None:
        self.inbox = nc.new_inbox()
        self.loop = asyncio.get_running_loop()
        self.numbers = itertools.count()
        self.waiting: dict[str, tuple[float, asyncio.Future[Msg]]] = {}
        self.timer: asyncio.TimerHandle | None = None

    async def receive(self, message: Msg) -> None:
        if (waiting := self.waiting.get(message.subject)) and not waiting[1].done():
            waiting[1].set_result(message)

    def look(self) -> None:
        now = self.loop.time()
        for give_up, reply in self.waiting.values():
            if give_up <= now and not reply.done():
                reply.set_exception(nats.errors.TimeoutError)
        self.timer = self.loop.call_later(_LOOK_SECONDS, self.look) if self.waiting else None


async def request(
    nc: Nats, subject: str, data: bytes, timeout: float, headers: dict[str, str] | None = None
) -> bytes:
    # Kept on the connection, so that all its users share one subscription, which ends with it.
    requests: _Requests | None = getattr(nc, _KEPT_AS, None)
    if requests is None:
        requests = _Requests(nc)
        await nc.subscribe(f"{requests.inbox}.*", cb=requests.receive)
        setattr(nc, _KEPT_AS, requests)

    reply_to = f"{requests.inbox}.{next(requests.numbers)}"
    future: asyncio.Future[Msg] = requests.loop.create_future()
    requests.waiting[reply_to] = requests.loop.time() + timeout, future
    if requests.timer is None:
        requests.look()
    task = asyncio.current_task(requests.loop)
    cancelled = task and task.cancelling()
    try:
        await nc.publish(subject, data, reply_to, headers)
        # nats-py swallows a cancellation that comes while it waits for a full connection.
        if task and task.cancelling() != cancelled:
            raise asyncio.CancelledError
        reply = await future
    finally:
        del requests.waiting[reply_to]
    if reply.headers and reply.headers.get("Status") == "503":
        raise nats.errors.NoRespondersError
    return reply.data

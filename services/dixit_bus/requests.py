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


class _Requests:
    def __init__(self, nc: Nats) -> None:
        self.inbox = nc.new_inbox()
        self.numbers = itertools.count()
        self.waiting: dict[str, asyncio.Future[Msg | None]] = {}

    async def receive(self, message: Msg) -> None:
        self.settle(message.subject, message)

    def settle(self, subject: str, reply: Msg | None) -> None:
        if (future := self.waiting.get(subject)) and not future.done():
            future.set_result(reply)


async def request(
    nc: Nats, subject: str, data: bytes, timeout: float, headers: dict[str, str] | None = None
) -> bytes:
    # Kept on the connection, so that all its users share one subscription, which ends with it.
    requests: _Requests | None = getattr(nc, _KEPT_AS, None)
    if requests is None:
        requests = _Requests(nc)
        await nc.subscribe(f"{requests.inbox}.*", cb=requests.receive)
        setattr(nc, _KEPT_AS, requests)

    loop = asyncio.get_running_loop()
    reply_to = f"{requests.inbox}.{next(requests.numbers)}"
    future: asyncio.Future[Msg | None] = loop.create_future()
    requests.waiting[reply_to] = future
    timer = loop.call_later(timeout, requests.settle, reply_to, None)
    try:
        await nc.publish(subject, data, reply_to, headers)
        reply = await future
    finally:
        timer.cancel()
        del requests.waiting[reply_to]
    if reply is None:
        raise nats.errors.TimeoutError
    if reply.headers and reply.headers.get("Status") == "503":
        raise nats.errors.NoRespondersError
    return reply.data

"""Pulling messages, in order, from one JetStream consumer."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

import nats.errors
from msgspec import json
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.requests import is_cluster

TIMEOUT = 3.0
_BATCH = 256
_IDLE_SECONDS = 1
_MISSES = 10
# A node that stops takes its consumers along without a word. A consumer that is there refuses this
# as a bad request, and for one that is gone the server says "no responders".
PROBE = b"{"


class Stored(NamedTuple):
    subject: str
    sequence: int
    data: bytes


def id_in(subject: str) -> str:
    return subject.rpartition(".")[2]


class Pull:
    """The receiving end of one consumer. Any doubt about it raises `Unavailable`."""

    def __init__(self, nc: Nats, consumer: str, pending: int) -> None:
        self.pending = pending
        self.expired = False
        self._nc = nc
        self._consumer = consumer
        self._next = f"$JS.API.CONSUMER.MSG.NEXT.{consumer}"
        self._inbox = nc.new_inbox()
        self._reconnects = nc.stats["reconnects"]
        self._arrived: list[Msg] = []
        self._news = asyncio.Event()
        self._delivered = 0
        self._owed = 0
        self._misses = 0
        self._subscription: Subscription | None = None

    async def open(self) -> None:
        self._subscription = await self._nc.subscribe(self._inbox, cb=self._receive)

    async def close(self) -> None:
        with suppress(nats.errors.Error):
            if self._subscription:
                await self._subscription.unsubscribe()
            # The server ignores a request that has nowhere to reply to.
            await self._nc.publish(f"$JS.API.CONSUMER.DELETE.{self._consumer}", reply=self._inbox)

    async def take(self) -> list[Stored]:
        if self._owed <= 0:
            if self._misses and not self._delivered:
                await asyncio.sleep(0.005 * self._misses)
            self._owed, self.expired = _BATCH, False
            request = json.encode({"batch": _BATCH, "expires": _IDLE_SECONDS * 10**9})
            await self._nc.publish(self._next, request, reply=self._inbox)
        await self._wait()
        arrived, self._arrived = self._arrived, []
        return [stored for message in arrived if (stored := self._check(message))]

    async def _receive(self, message: Msg) -> None:
        if message.reply or (message.headers or {}).get("Status") != "400":
            self._arrived.append(message)
            self._news.set()

    async def _wait(self) -> None:
        # A timer and a flag cost far less per message than a timeout scope.
        loop = asyncio.get_running_loop()
        give_up = loop.time() + _IDLE_SECONDS + TIMEOUT
        while not self._arrived:
            if self._nc.stats["reconnects"] != self._reconnects or loop.time() > give_up:
                raise Unavailable("the consumer fell silent")
            self._news.clear()
            timer = loop.call_later(0.25, self._news.set)
            await self._news.wait()
            timer.cancel()
            if not self._arrived and self._nc.is_connected and is_cluster(self._nc):
                await self._nc.publish(self._next, PROBE, reply=self._inbox)

    def _check(self, message: Msg) -> Stored | None:
        if not message.reply:
            status = (message.headers or {}).get("Status")
            # On a cluster, the way to a new consumer may not have reached this node yet.
            if status == "503" and not self._delivered and self._misses < _MISSES:
                self._owed, self._misses = 0, self._misses + 1
                return None
            if status != "408":
                raise Unavailable(f"the consumer is gone ({message.headers})")
            self._owed, self.expired = 0, True
            return None
        parts = message.reply.split(".")
        # Newer servers may put a domain and an account before the stream's name.
        sequence, delivered, _, pending = parts[5:9] if len(parts) == 9 else parts[7:11]
        self._delivered += 1
        self._owed -= 1
        if int(delivered) != self._delivered:
            raise Unavailable("a message was lost on the way")
        self.pending = int(pending)
        return Stored(message.subject, int(sequence), message.data)

"""A NATS server in memory, and connections to it that stand in for nats-py's."""

import asyncio
import itertools
from collections import deque
from collections.abc import Awaitable, Callable
from contextvars import Context
from random import Random
from typing import Literal, NamedTuple

import nats.errors
from msgspec import json

from infra.sim.loop import Process
from infra.sim.store import Store, matches

Headers = dict[str, str] | None
# What happens to one message: how often it arrives, and how late.
Fate = tuple[int, float]
Kind = Literal["append", "ack", "delivery", "request"]


class Msg(NamedTuple):
    subject: str
    reply: str
    data: bytes
    headers: Headers
    connection: "Connection"

    async def respond(self, data: bytes) -> None:
        await self.connection.publish(self.reply, data)


class Subscription:
    """As in nats-py, its callback takes one message at a time."""

    def __init__(
        self, connection: "Connection", subject: str, queue: str, cb: Callable[..., Awaitable[None]]
    ) -> None:
        self.connection, self.subject, self.queue = connection, subject, queue
        self._cb = cb
        self._waiting: deque[Msg] = deque()

    def receive(self, message: Msg) -> None:
        self._waiting.append(message)
        if len(self._waiting) == 1:
            asyncio.get_running_loop().create_task(self._work())

    async def _work(self) -> None:
        while self._waiting:
            await self._cb(self._waiting[0])
            self._waiting.popleft()

    async def unsubscribe(self) -> None:
        self.connection.server.forget(self)


class Connection:
    """Each direction keeps its order. What is on the way when it breaks is lost."""

    max_payload = 2**20
    last_error = None

    def __init__(self, server: "Server", process: Process) -> None:
        self.server, self.process = server, process
        self.is_connected, self.is_closed = True, False
        self.stats = {"reconnects": 0}
        self._server_info = {"cluster": "simulated"}
        self._breaks = 0
        self._unsent: list[tuple[str, bytes, str, Headers]] = []
        self._sent_until = self._received_until = 0.0
        self._loop = asyncio.get_running_loop()

    def new_inbox(self) -> str:
        return f"_INBOX.{next(self.server.numbers)}"

    async def subscribe(
        self, subject: str, queue: str = "", *, cb: Callable[..., Awaitable[None]], **limits: int
    ) -> Subscription:
        if self.is_closed:
            raise nats.errors.ConnectionClosedError
        return self.server.remember(Subscription(self, subject, queue, cb))

    async def publish(
        self, subject: str, payload: bytes = b"", reply: str = "", headers: Headers = None
    ) -> None:
        if self.is_closed:
            raise nats.errors.ConnectionClosedError
        if self.is_connected:
            self._send(subject, payload, reply, headers)
        else:
            self._unsent.append((subject, payload, reply, headers))

    def _send(self, subject: str, data: bytes, reply: str, headers: Headers) -> None:
        def arrive(breaks: int) -> None:
            if breaks == self._breaks:
                self.server.take(self, subject, reply, data, headers)

        self._sent_until = max(self._sent_until, self._loop.time() + self.server.latency())
        self._loop.call_at(self._sent_until, arrive, self._breaks, context=self.server.context)

    def receive(self, subscription: Subscription, message: Msg, late: float) -> None:
        def arrive(breaks: int) -> None:
            if breaks == self._breaks:
                subscription.receive(message)

        self._received_until = max(self._received_until, self._loop.time() + self.server.latency())
        when = self._received_until + late
        self._loop.call_at(when, arrive, self._breaks, context=self.process.context)

    def stall(self, seconds: float) -> None:
        """What it sends meanwhile arrives afterwards, when the sender may have given up."""
        self._sent_until = max(self._sent_until, self._loop.time() + seconds)

    def cut(self, seconds: float) -> None:
        def reconnect(breaks: int) -> None:
            if breaks == self._breaks and not self.is_closed:
                self.is_connected = True
                self.stats["reconnects"] += 1
                for unsent in self._unsent:
                    self._send(*unsent)
                self._unsent.clear()

        self.is_connected = False
        self._breaks += 1
        self._sent_until = 0
        self._loop.call_later(seconds, reconnect, self._breaks, context=self.process.context)

    def close(self) -> None:
        self.is_connected, self.is_closed = False, True
        self._breaks += 1
        self.server.drop(self)


class Server:
    """`fate` decides what happens to a message, and `overhear` sees each that is published."""

    def __init__(self, chance: Random) -> None:
        self.store = Store(self._deliver_stored)
        self.connections: list[Connection] = []
        self.numbers = itertools.count()
        self.context = Context()
        self.fate: Callable[[Kind, str], Fate] = lambda kind, subject: (1, 0)
        self.overhear: Callable[[str, str, bytes], None] = lambda subject, reply, data: None
        self._chance = chance
        self._inboxes: dict[str, Subscription] = {}
        self._others: list[Subscription] = []

    def connect(self, process: Process) -> Connection:
        self.connections.append(Connection(self, process))
        return self.connections[-1]

    def drop(self, connection: Connection) -> None:
        self.connections.remove(connection)
        for subscription in [*self._inboxes.values(), *self._others]:
            if subscription.connection is connection:
                self.forget(subscription)

    def remember(self, subscription: Subscription) -> Subscription:
        if subscription.subject.startswith("_INBOX"):
            self._inboxes[subscription.subject.removesuffix(".*")] = subscription
        else:
            self._others.append(subscription)
        return subscription

    def forget(self, subscription: Subscription) -> None:
        self._inboxes.pop(subscription.subject.removesuffix(".*"), None)
        if subscription in self._others:
            self._others.remove(subscription)

    def latency(self) -> float:
        return 0.0002 + self._chance.expovariate(500)

    def take(
        self, sender: Connection, subject: str, reply: str, data: bytes, headers: Headers
    ) -> None:
        if subject.startswith("$JS.API."):
            if (answer := self.store.call(subject, data, reply)) is not None:
                self._route(reply, "", json.encode(answer), None, self.fate("ack", subject))
        elif not subject.startswith("_INBOX") and (stream := self.store.stream_of(subject)):
            arrives = self.fate("append", subject)[0]
            if arrives and (answer := self.store.append(stream, subject, data, headers)):
                self._route(reply, "", json.encode(answer), None, self.fate("ack", subject))
        else:
            self.overhear(subject, reply, data)
            fate = self.fate("request" if reply else "delivery", subject)
            if not self._route(subject, reply, data, headers, fate) and reply:
                self._route(reply, "", b"", {"Status": "503"}, (1, 0))

    def _deliver_stored(
        self, inbox: str, subject: str, reply: str, data: bytes, headers: Headers
    ) -> None:
        times, _ = self.fate("delivery", subject) if reply else (1, 0)
        for listener in self._listeners(inbox) * times:
            message = Msg(subject, reply, data, headers, listener.connection)
            listener.connection.receive(listener, message, 0)

    def _route(self, subject: str, reply: str, data: bytes, headers: Headers, fate: Fate) -> bool:
        times, late = fate
        for _ in range(times):
            if not (listeners := self._listeners(subject)):
                return False
            for listener in listeners:
                message = Msg(subject, reply, data, headers, listener.connection)
                listener.connection.receive(listener, message, late)
        return True

    def _listeners(self, subject: str) -> list[Subscription]:
        if subject.startswith("_INBOX"):
            found = self._inboxes.get(subject) or self._inboxes.get(subject.rpartition(".")[0])
            return [found] if found and found.connection.is_connected else []
        queues: dict[str, list[Subscription]] = {}
        for one in self._others:
            if matches(one.subject, subject) and one.connection.is_connected:
                queues.setdefault(one.queue, []).append(one)
        return queues.pop("", []) + [self._chance.choice(queue) for queue in queues.values()]

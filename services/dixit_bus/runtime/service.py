"""Answering a service's requests."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

import nats.errors
import structlog
from msgspec import DecodeError, Struct, json
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from dixit_bus import clock
from dixit_bus.chance import random_hex
from dixit_bus.cluster.membership import direct_subject
from dixit_bus.cluster.sharing import Sharing
from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.jetstream import requests
from dixit_bus.jetstream.pull import TIMEOUT
from dixit_bus.jetstream.requests import Asked
from dixit_bus.jetstream.server import Server
from dixit_bus.runtime import metrics
from dixit_bus.runtime.backpressure import Backpressure
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.runtime.rate_limits import SLOWED_SECONDS, Rates
from dixit_bus.runtime.runtime import Runtime
from dixit_bus.runtime.tasks import Tasks
from dixit_schemas import limits, subjects
from dixit_schemas.listing import Health
from dixit_schemas.replies import TOO_LARGE, Reason, Refused, malformed, try_again
from dixit_schemas.requests import EmptyRequest
from dixit_schemas.subjects import ADAPTER

R = TypeVar("R")
# Takes the adapter's name, the subject's last token and the request.
Handler = Callable[[str, str, R], Awaitable[Struct]]
Receiver = Callable[[Msg | Asked], Coroutine[Any, Any, None]]
# Where an answer goes: to a subject, or to a neighbour who waits for it.
_Inbox = str | asyncio.Future[bytes]

_API = "dixit.api."
_BUSY = try_again("The host is busy.")
# Past this many unread requests nats-py drops the next, and their callers time out.
_UNREAD = 20_000
_FINISH_SECONDS = 2
# Room for the token and the envelope around the largest command.
_REQUEST_BYTES = limits.COMMAND_BYTES + 2 * limits.LONGEST_TOKEN
# The host's own callers. The gateway limits each of those whom it calls for.
_UNLIMITED = subjects.RESERVED - {subjects.ALL}
_log = structlog.get_logger()


class Service(ABC):
    nc: Nats

    def __init__(
        self, name: str, server: Server, limited: bool = True, neighbours: Neighbours | None = None
    ) -> None:
        self.name = name
        self.neighbours = neighbours or Neighbours()
        self.metrics = metrics.begin_afresh()
        self.instance = random_hex(4)
        self.server = server
        self.runtime: Runtime[Any, Any] | None = None
        self.requests = Tasks()
        self._backpressure = Backpressure()
        self.rates = Rates(limited)
        self._slowed = 0
        self._shared: list[Subscription] = []
        self._context = copy_context()

    @abstractmethod
    def listen(self, subject: str, queue: str, receive: Receiver) -> None:
        """Subscribe, once the service is set up."""

    def answer(self, subject: str, kind: type[R], handler: Handler[R], every: bool = False) -> None:
        """Each request runs as a task of its own. With `every`, all instances answer."""
        receive = self._receiver(partial(self._handle, json.Decoder(kind).decode, handler))
        self.listen(subject, "" if every else self.name, receive)

    async def answer_shared(
        self,
        subject: str,
        kind: type[R],
        handler: Handler[R],
        sharing: Sharing,
        timeout: float = TIMEOUT,
    ) -> None:
        """Any instance takes a request, and passes it to the one that holds its last token.

        Every move comes this way, so these are nats-py's own subscriptions on the broker's
        connection: a FastStream subscriber costs about as much again for each message.
        """
        handle = partial(self._handle, json.Decoder(kind).decode, handler)

        async def route(message: Msg | Asked) -> None:
            owner = sharing.other_owner(message.subject.rpartition(".")[2])
            if not (owner and await self._pass_on(message, owner, timeout)):
                await handle(message)

        receive = self._receiver(route)
        self.neighbours.receive(subject, receive)
        subscribe = partial(self.nc.subscribe, pending_msgs_limit=_UNREAD)
        passed_on = direct_subject(self.name, sharing.instance, subject.removeprefix(_API))
        self._shared.append(await subscribe(subject, queue=self.name, cb=receive))
        self._shared.append(await subscribe(passed_on, cb=self._receiver(handle)))

    async def finish_requests(self) -> None:
        """Leave new ones to the other instances, and answer those that have come."""
        with suppress(nats.errors.Error, TimeoutError):
            async with asyncio.timeout(_FINISH_SECONDS):
                await asyncio.gather(*map(Subscription.drain, self._shared))
                await self.requests.wait()

    def report_health(self, runtime: Runtime[Any, Any]) -> None:
        async def health(adapter: str, service: str, request: EmptyRequest) -> Health:
            figures = runtime.followed_to, len(runtime.in_memory), runtime.pending, runtime.stuck
            return Health(self.name, self.instance, runtime.following, *figures)

        self.runtime = runtime
        self.metrics.following(lambda: runtime.following, lambda: len(runtime.in_memory))
        self.metrics.gauge("stuck_games", "Games that a service holds up.", lambda: runtime.stuck)
        help = "The last stream sequence that this instance saw."
        self.metrics.gauge("followed_sequence", help, lambda: runtime.followed_to)
        self.answer(subjects.health("*", self.name), EmptyRequest, health, every=True)

    def _receiver(self, handle: Receiver) -> Receiver:
        async def serve(message: Msg | Asked, adapter: str, game: str | None) -> None:
            try:
                await handle(message)
            finally:
                self._backpressure.leave(adapter, game)

        async def receive(message: Msg | Asked) -> None:
            adapter, _, game = _parts(message.subject)
            # A reply to any other subject could be stored in a stream, or pass for the feed.
            inbox = message.reply
            if isinstance(inbox, str) and inbox and not inbox.startswith(("_INBOX", "_R_.")):
                _log.warning("request ignored: its reply subject is no inbox")
            elif refused := self._rate_limit(message.subject, adapter):
                await self._refuse(message, adapter, refused)
            elif self._backpressure.enter(adapter, game):
                self.requests.start(serve(message, adapter, game), self._context)
            else:
                await self._refuse(message, adapter, _BUSY)

        return receive

    def _rate_limit(self, subject: str, adapter: str) -> Refused | None:
        """What another instance has passed on was counted there."""
        counts = adapter not in _UNLIMITED and subject.startswith(_API)
        return self.rates.request(ADAPTER + adapter) if counts else None

    async def _refuse(self, message: Msg | Asked, adapter: str, refused: Refused) -> None:
        if adapter in _UNLIMITED or not self.rates.slows(ADAPTER + adapter):
            await self._reply(message.reply, refused)
        elif self._slowed < _UNREAD:
            self._slowed += 1
            self.requests.start(self._refuse_later(message.reply, refused))

    async def _refuse_later(self, inbox: _Inbox, refused: Refused) -> None:
        try:
            await asyncio.sleep(SLOWED_SECONDS)
            await self._reply(inbox, refused)
        finally:
            self._slowed -= 1

    async def _pass_on(self, message: Msg | Asked, instance: str, timeout: float) -> bool:
        """False if that instance is gone. This one may then answer: the guard keeps that safe."""
        subject = direct_subject(self.name, instance, message.subject.removeprefix(_API))
        try:
            answer = await requests.request(self.nc, subject, message.data, timeout)
        except nats.errors.NoRespondersError:
            return False
        except nats.errors.Error:
            # It may yet carry the request out, so only the caller's retry is safe.
            await self._reply(
                message.reply, try_again("The host is handing this over to another instance.")
            )
        else:
            await self._send(message.reply, answer)
        return True

    async def _handle(
        self, decode: Callable[[bytes], R], handler: Handler[R], message: Msg | Asked
    ) -> None:
        request = _read(message.data, decode)
        if isinstance(request, Refused):
            return await self._reply(message.reply, request)
        adapter, what, last = _parts(message.subject)
        if adapter not in _UNLIMITED:
            asked, token = getattr(request, "command", request), getattr(request, "token", None)
            if refused := self.rates.message(ADAPTER + adapter, asked, token):
                return await self._refuse(message, adapter, refused)
        reply: Struct
        began = clock.elapsed()
        try:
            reply = await handler(adapter, last or what, request)
        except Unavailable as error:
            _log.debug("request must wait", subject=message.subject, error=str(error))
            reply = try_again("The host cannot reach its storage or one of its services.")
        except Unreadable as error:
            reply = error.refusal
        except Exception:
            _log.exception("request failed", subject=message.subject)
            reply = Refused(Reason.INTERNAL, "The host failed on this request. Tell the operator.")
        self.metrics.request_seconds(what).observe(clock.elapsed() - began)
        return await self._reply(message.reply, reply)

    async def _reply(self, inbox: _Inbox, reply: Struct) -> None:
        if isinstance(reply, Refused):
            self.metrics.refusals.labels(str(reply.code)).inc()
        await self._send(inbox, json.encode(reply))

    async def _send(self, inbox: _Inbox, data: bytes) -> None:
        if not isinstance(inbox, str):
            if not inbox.done():
                inbox.set_result(data)
        elif inbox:
            with suppress(nats.errors.ConnectionClosedError, nats.errors.ConnectionDrainingError):
                await self.nc.publish(inbox, data)


def _parts(subject: str) -> tuple[str, str, str | None]:
    """The adapter, the kind of request, and what it is about, also when it was passed on."""
    tokens = subject.split(".")
    adapter, what, *about = tokens[2:] if tokens[1] == "api" else tokens[4:]
    return adapter, what, about[-1] if about else None


def _read(data: bytes, decode: Callable[[bytes], R]) -> R | Refused:
    if len(data) > _REQUEST_BYTES:
        return TOO_LARGE
    try:
        return decode(data or b"{}")
    except (DecodeError, UnicodeError, RecursionError) as error:
        return malformed(error)

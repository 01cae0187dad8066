"""A gateway's connections, and the bytes that wait in them, counted for each caller."""

import asyncio
import resource
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import cast

from aiohttp import web
from aiohttp.http import RawRequestMessage
from msgspec import json

from dixit_schemas.replies import Reason, Refused

MOST_FOR_ONE = 2_000
BYTES_FOR_ONE = 24 * 2**20
# Longer than proxies keep theirs, which is a minute as a rule.
IDLE_SECONDS = 75
UNREAD_SECONDS = 60

# A move is smaller than this, and so gets through although its neighbours hold all the bytes.
_SMALL_BYTES = 8 * 1024
# For the pages' files, the workers, NATS, and connections that are accepted before they are seen.
_SPARE_FILES = 200
# For what surrounds the parts of a request that can be counted.
_FRAMING_BYTES = 1024
_PARSED_AT_ONCE = 16 * 1024
_BROKEN = Refused(
    Reason.MALFORMED,
    "This is not valid HTTP. If a token came from a file, take the line ending off it.",
)


def raise_file_limit() -> int:
    """Each connection is an open file. macOS names no limit, and yet refuses a high one."""
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (most, 65_536, 10_240):
        with suppress(ValueError, OSError):
            if now <= wanted < 2**31:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                return wanted
    return now if now > 0 else 2**31


@dataclass
class _Share:
    """`idle` are in the order in which they fell idle."""

    idle: dict["Connection", None] = field(default_factory=dict)
    busy: dict["Connection", None] = field(default_factory=dict)
    held: int = 0

    def __len__(self) -> int:
        return len(self.idle) + len(self.busy)


class Connections:
    """`caller_at` gives the caller at a peer's address, or None for a proxy, which has many."""

    def __init__(self, files: int, limited: bool, caller_at: Callable[[str], str | None]) -> None:
        self.caller_at = caller_at
        self._limited = limited
        self._most = max(files - _SPARE_FILES, files // 2)
        self._count = 0
        self._shares: dict[str | None, _Share] = {}

    def add(self, connection: "Connection") -> None:
        share = self._shares.setdefault(connection.caller, _Share())
        (share.busy if connection.busy else share.idle)[connection] = None
        share.held += connection.held
        self._count += 1
        if self._limited and connection.caller and len(share) > MOST_FOR_ONE:
            next(iter(share.idle), connection).cut()
        elif self._count > self._most:
            largest = max(self._shares.values(), key=len)
            spare = (other for other in largest.idle if other is not connection)
            newest = connection if largest is share else next(reversed(largest.busy), connection)
            next(spare, newest).cut()

    def remove(self, connection: "Connection") -> None:
        share = self._shares[connection.caller]
        del (share.busy if connection.busy else share.idle)[connection]
        share.held -= connection.held
        self._count -= 1
        if not share:
            del self._shares[connection.caller]

    def hold(self, connection: "Connection", more: int) -> bool:
        """False if that is more than its caller may have waiting."""
        share = self._shares[connection.caller]
        share.held += more
        within = share.held <= BYTES_FOR_ONE or connection.held <= _SMALL_BYTES
        return within or more <= 0 or not (self._limited and connection.caller)


class Connection(web.RequestHandler):
    """It counts for its peer at first, and then for whoever made its latest request."""

    def __init__(self, server: web.Server, connections: Connections) -> None:
        super().__init__(
            server,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]
            keepalive_timeout=IDLE_SECONDS,
            # A few bytes could unpack to gigabytes.
            auto_decompress=False,
        )
        self.caller: str | None = None
        self.busy = False
        self.may_receive: Callable[[int], bool] = _any_size
        self._connections = connections
        self._wire: asyncio.Transport | None = None
        self._received = self._unsent = self._queued = 0
        self._stalled: asyncio.TimerHandle | None = None

    @property
    def held(self) -> int:
        """Bytes received and not yet dealt with, or sent and not yet taken."""
        return self._received + self._unsent

    @contextmanager
    def serving(self, caller: str) -> Iterator[None]:
        self._count_for(caller, busy=True)
        try:
            yield
        finally:
            # The answer has yet to be written, and so it stays theirs.
            self._count_for(caller, busy=False)

    @contextmanager
    def queueing(self, size: int) -> Iterator[None]:
        """Bytes that are kept elsewhere until they are written. They count if writing stalls."""
        self._queued = size
        try:
            yield
        finally:
            self._queued = 0

    def dealt_with(self, size: int) -> None:
        self._hold(max(self._received - size, 0), self._unsent)

    def cut_if_behind(self) -> None:
        """For when what still waits would only be parsed in vain."""
        if self._received > _PARSED_AT_ONCE:
            self.cut()

    def cut(self) -> None:
        if wire := self._wire:
            self._forget()
            wire.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._wire = cast(asyncio.Transport, transport)
        address, *_ = transport.get_extra_info("peername") or ("",)
        self.caller = self._connections.caller_at(address)
        self._connections.add(self)

    def connection_lost(self, exc: BaseException | None) -> None:
        self._forget()
        super().connection_lost(exc)
        # Whatever is left in a cycle stays until the next full collection of garbage.
        self.may_receive = _any_size
        for message, _ in self._messages:
            if not isinstance(message, RawRequestMessage):
                message.exc.__traceback__ = None
        self._messages.clear()

    def data_received(self, data: bytes) -> None:
        if not self.may_receive(len(data)):
            self.cut()
        self._hold(self._received + len(data), self._unsent)
        # aiohttp makes an error of each piece that is no HTTP, at many times the piece's size.
        for start in range(0, len(data) or 1, _PARSED_AT_ONCE):
            broken = self._messages and not isinstance(self._messages[-1][0], RawRequestMessage)
            if self._wire and not broken:
                super().data_received(data[start : start + _PARSED_AT_ONCE])

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_reader(None)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._hold(self._received, 0)
        if self._stalled:
            self._stalled.cancel()

    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        gone = isinstance(exc, ConnectionError) and (not self._wire or self._wire.is_closing())
        if status != 400 and not gone:
            return super().handle_error(request, status, exc, message)
        if exc:
            # It would keep the bytes until the next full collection of garbage.
            exc.__traceback__ = None
        # aiohttp would log and send back the line that it cannot read, which may hold a token.
        response = web.Response(status=400, body=json.encode(_BROKEN))
        response.content_type = "application/json"
        response.force_close()
        return response

    def _watch_reader(self, before: int | None) -> None:
        unsent = self._wire.get_write_buffer_size() if self._wire else 0
        if unsent == before:
            self.cut()
        self._hold(self._received, unsent + self._queued)
        if self._wire:
            loop = asyncio.get_running_loop()
            self._stalled = loop.call_later(UNREAD_SECONDS, self._watch_reader, unsent)

    def _hold(self, received: int, unsent: int) -> None:
        if self._wire:
            more = received + unsent - self.held
            self._received, self._unsent = received, unsent
            if not self._connections.hold(self, more) or received > BYTES_FOR_ONE:
                self.cut()

    def _count_for(self, caller: str | None, busy: bool) -> None:
        if self._wire:
            self._connections.remove(self)
            self.caller, self.busy = caller, busy
            self._connections.add(self)

    def _forget(self) -> None:
        if self._wire:
            self._wire = None
            self._connections.remove(self)
            if self._stalled:
                self._stalled.cancel()


def _any_size(size: int) -> bool:
    return True


def size_of(request: web.Request) -> int:
    """No less than the bytes that have come of it."""
    head = sum(len(name) + len(value) + 4 for name, value in request.raw_headers)
    return len(request.raw_path) + head + request.content.total_bytes + _FRAMING_BYTES


def connection_of(request: web.Request) -> Connection:
    return cast(Connection, request.protocol)

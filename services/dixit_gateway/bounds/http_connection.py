"""A connection while it speaks HTTP."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from aiohttp import web
from aiohttp.http import RawRequestMessage
from msgspec import json

from dixit_gateway.bounds.connections import Connection, Connections
from dixit_schemas.replies import Reason, Refused

# Longer than proxies keep theirs, which is a minute as a rule.
IDLE_SECONDS = 75

# For what surrounds the parts of a request that can be counted.
_FRAMING_BYTES = 1024
_PARSED_AT_ONCE = 16 * 1024
_BROKEN = Refused(
    Reason.MALFORMED,
    "This is not valid HTTP. If a token came from a file, take the line ending off it.",
)


class HttpConnection(Connection, web.RequestHandler):
    """It counts for its peer at first, and then for whoever made its latest request."""

    def __init__(self, server: web.Server, connections: Connections) -> None:
        web.RequestHandler.__init__(
            self,
            server,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]
            keepalive_timeout=IDLE_SECONDS,
            # A few bytes could unpack to gigabytes.
            auto_decompress=False,
        )
        Connection.__init__(self, connections)

    @contextmanager
    def serving(self, caller: str) -> Iterator[None]:
        self._count_for(caller, busy=True)
        try:
            yield
        finally:
            # The answer has yet to be written, and so it stays theirs.
            self._count_for(caller, busy=False)

    def cut_if_behind(self) -> None:
        """For when what still waits would only be parsed in vain."""
        if self._received > _PARSED_AT_ONCE:
            self.cut()

    def hand_over(self, successor: Connection) -> None:
        """Leave the wire to another protocol. This cancels the request that is being served."""
        if (wire := self._wire) is None:
            raise ConnectionResetError
        # Otherwise aiohttp would close it.
        self.transport = None
        self.connection_lost(None)
        wire.set_protocol(successor)
        successor.connection_made(wire)
        wire.resume_reading()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        address, *_ = transport.get_extra_info("peername") or ("",)
        self.caller = self.connections.caller_at(address)
        super().connection_made(transport)

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        # Whatever is left in a cycle stays until the next full collection of garbage.
        for message, _ in self._messages:
            if not isinstance(message, RawRequestMessage):
                message.exc.__traceback__ = None
        self._messages.clear()

    def data_received(self, data: bytes) -> None:
        self._took(len(data))
        # aiohttp makes an error of each piece that is no HTTP, at many times the piece's size.
        for start in range(0, len(data) or 1, _PARSED_AT_ONCE):
            broken = self._messages and not isinstance(self._messages[-1][0], RawRequestMessage)
            if self._wire and not broken:
                super().data_received(data[start : start + _PARSED_AT_ONCE])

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

    def _count_for(self, caller: str | None, busy: bool) -> None:
        if self._wire:
            self.connections.remove(self)
            self.caller, self.busy = caller, busy
            self.connections.add(self)


def size_of(request: web.Request) -> int:
    """No less than the bytes that have come of it."""
    head = sum(len(name) + len(value) + 4 for name, value in request.raw_headers)
    return len(request.raw_path) + head + request.content.total_bytes + _FRAMING_BYTES


def connection_of(request: web.Request) -> HttpConnection:
    return cast(HttpConnection, request.protocol)

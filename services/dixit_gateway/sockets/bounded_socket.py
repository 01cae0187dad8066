"""A WebSocket on which a caller can send only so much, and so often."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, aclosing, asynccontextmanager, suppress

from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import json

from dixit_bus.runtime.rate_limits import Rate
from dixit_bus.runtime.tasks import Tasks
from dixit_client import RefusedError
from dixit_gateway.bounds.connections import connection_of, size_of
from dixit_gateway.context import GATEWAY, address_of, enforce, step_aside

SOCKETS = web.AppKey("sockets", set[web.WebSocketResponse])

_HEARTBEAT_SECONDS = 25
_FIRST_SECONDS = 20
_FRAMING_BYTES = 64
_A_MOVES_BYTES = 512
_BACKLOG_BYTES = 16 * 1024
_OPEN = (WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.PING, WSMsgType.PONG)


class BoundedSocket:
    def __init__(self, request: web.Request, ws: web.WebSocketResponse) -> None:
        self.ws = ws
        self.request = request
        self._rates = request.config_dict[GATEWAY].rates
        self._own_rate = Rate("messages on this socket", 50, 500)

    async def first(self) -> bytes | None:
        async with asyncio.timeout(_FIRST_SECONDS):
            return await self.next()

    async def next(self) -> bytes | None:
        """None once it has closed. The socket's own pings count too."""
        while True:
            message = await self.ws.receive()
            if message.type not in _OPEN:
                return None
            data = message.data.encode() if message.type is WSMsgType.TEXT else bytes(message.data)
            connection_of(self.request).dealt_with(len(data) + _FRAMING_BYTES)
            if self._rates.enabled:
                enforce(self._own_rate.spend("") or self._rates.frame(address_of(self.request)))
                # Messages that have all come at once must not keep other sockets waiting.
                await asyncio.sleep(0)
            if message.type is WSMsgType.PING:
                await self.ws.pong(data)
            elif message.type is not WSMsgType.PONG:
                return data

    @asynccontextmanager
    async def pushing(self, push: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
        """Runs `push` meanwhile. If it is refused or fails, the socket closes."""

        async def push_then_close() -> None:
            try:
                await self.send_any_refusal(push())
            except Exception:
                await self.close()
                raise
            await self.close()

        async with aclosing(Tasks()) as tasks:
            tasks.start(push_then_close())
            yield

    async def send_any_refusal(self, work: Awaitable[None]) -> None:
        with suppress(ConnectionError, TimeoutError):
            try:
                await work
            except RefusedError as error:
                await self.send(error.refused)

    def meter(self) -> None:
        """Messages are counted only once they are parsed, and a megabyte can hold 170,000."""
        caller = address_of(self.request)
        connection_of(self.request).may_receive = lambda size: (
            size <= _A_MOVES_BYTES or not self._rates.socket_bytes(caller, size)
        )

    async def close(self) -> None:
        # aiohttp would read through all that is waiting, to find the caller's own goodbye.
        if connection_of(self.request).held > _BACKLOG_BYTES and self.request.transport:
            self.request.transport.close()
        await self.ws.close(drain=False)

    async def send(self, message: object) -> None:
        await self.ws.send_frame(json.encode(message), WSMsgType.TEXT)

    async def send_all(self, frames: list[bytes]) -> None:
        """Empties the list, so that no traceback keeps what is in it."""
        with connection_of(self.request).queueing(sum(map(len, frames))), ExitStack() as stack:
            stack.callback(frames.clear)
            for frame in frames:
                await self.ws.send_frame(frame, WSMsgType.TEXT)


async def serve(
    request: web.Request, largest: int, talk: Callable[[BoundedSocket], Awaitable[None]]
) -> web.WebSocketResponse:
    """A refusal that `talk` raises is sent, and closes the socket."""
    ws = web.WebSocketResponse(
        heartbeat=_HEARTBEAT_SECONDS,
        autoping=False,
        compress=False,
        max_msg_size=largest,
        # A write waits whenever much is unsent, and not only after so many more bytes.
        writer_limit=0,
    )
    # What was sent behind the handshake is about to be parsed too.
    early = max(connection_of(request).held - size_of(request), 0)
    enforce(request.config_dict[GATEWAY].rates.socket_bytes(address_of(request), early))
    await ws.prepare(request)
    step_aside(request)
    socket = BoundedSocket(request, ws)
    request.config_dict[SOCKETS].add(ws)
    try:
        await socket.send_any_refusal(talk(socket))
    finally:
        request.config_dict[SOCKETS].discard(ws)
        try:
            await socket.close()
        finally:
            # Tracebacks keep the socket in a cycle, but need not keep its unread messages.
            ws._reader = None
    return ws


async def close_all(app: web.Application) -> None:
    closing = (ws.close(code=WSCloseCode.GOING_AWAY, drain=False) for ws in list(app[SOCKETS]))
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*closing), 1)

"""A WebSocket on which a caller can send only so much, and so often.

It takes the connection over from aiohttp, whose request, parser and tasks would hold four times as
much memory for as long as a player sits at the table.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import cast

from msgspec import json
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import OPEN, SERVER, Protocol

from dixit_bus.runtime.rate_limits import Rate, Rates
from dixit_bus.runtime.tasks import Tasks
from dixit_client import RefusedError
from dixit_gateway.bounds.connections import Connection, Connections
from dixit_gateway.context import enforce

HEARTBEAT_SECONDS = 20
_FIRST_SECONDS = 20
_GOODBYE_SECONDS = 5
_A_MOVES_BYTES = 512
_BACKLOG_BYTES = 64 * 1024
# Messages are counted only once they are parsed, and a kilobyte can hold 170.
_PARSED_AT_ONCE = 256
# A write waits once 64 KiB are unsent, and from then on until only 16 KiB are.
_UNSENT_BYTES = 16 * 1024
_FRAME_BYTES = 32 * 1024
_DATA = (Opcode.TEXT, Opcode.BINARY, Opcode.CONT)


class BoundedSocket(Connection):
    """With `metered`, all but a move's worth of bytes counts against the caller's rate."""

    def __init__(
        self, connections: Connections, caller: str, rates: Rates, largest: int, metered: bool
    ) -> None:
        super().__init__(connections, caller, busy=True)
        self.address = caller
        self.tasks = Tasks()
        self._rates = rates
        self._metered = metered
        self._own_rate = Rate("messages on this socket", 50, 500) if rates.enabled else None
        self._ws = Protocol(SERVER, max_size=largest)
        self._unparsed = bytearray()
        self._frames: list[Frame] = []
        self._held_back: list[bytes] | None = None
        self._arrival: asyncio.Future[None] | None = None
        self._writable: asyncio.Future[None] | None = None
        self._quiet_beats = 0
        self._timer = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._beat)

    @property
    def transport(self) -> asyncio.Transport | None:
        """None once it is closing."""
        return self._wire if self._ws.state is OPEN else None

    async def first(self) -> bytes | None:
        async with asyncio.timeout(_FIRST_SECONDS):
            return await self.next()

    async def next(self) -> bytes | None:
        """None once it has closed. The socket's own pings count too."""
        message = bytearray()
        while frame := await self._next_frame():
            if self._own_rate:
                enforce(self._own_rate.spend("") or self._rates.frame(self.address))
                # Messages that have all come at once must not keep other sockets waiting.
                await asyncio.sleep(0)
            if frame.opcode in _DATA:
                message += frame.data
                if frame.fin:
                    self._hold(len(self._unparsed), self._unsent)
                    return bytes(message)
            elif not message:
                self.dealt_with(len(frame.data) + 6)
        return None

    def start(self, work: Callable[[], Awaitable[None]]) -> None:
        """Until the socket closes. If it is refused or fails, the socket closes."""
        self.tasks.start(self.closing_on_failure(work))

    async def closing_on_failure(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            return await work()
        except RefusedError as error:
            self._write(json.encode(error.refused))
        except (ConnectionError, TimeoutError):
            pass
        except Exception:
            self.close(CloseCode.INTERNAL_ERROR)
            raise
        return self.close()

    def send_at_once(self, message: bytes) -> bool:
        """False if the caller is too far behind with reading."""
        if (wire := self.transport) is None or len(message) > _FRAME_BYTES:
            return False
        if wire.get_write_buffer_size() + sum(map(len, self._held_back or ())) > _UNSENT_BYTES:
            return False
        self._write(message)
        return True

    async def send(self, message: object) -> None:
        await self.send_all([json.encode(message)])

    async def send_all(self, messages: list[bytes]) -> None:
        """Empties the list, so that no traceback keeps what is in it."""
        with self.queueing(sum(map(len, messages))), ExitStack() as stack:
            stack.callback(messages.clear)
            for message in messages:
                self._write(message)
                self._flush()
                await self.drained()

    async def drained(self) -> None:
        if self._writable:
            await asyncio.shield(self._writable)
        if self.transport is None:
            raise ConnectionResetError

    async def answer(self, answering: Awaitable[object]) -> None:
        """What is sent meanwhile shares one write with the answer."""
        self._held_back = []
        try:
            self._write(json.encode(await answering))
        finally:
            self._flush()
            self._held_back = None
        await self.drained()

    def close(self, code: int = CloseCode.NORMAL_CLOSURE) -> None:
        if self.transport:
            self._flush()
            self._ws.send_close(code)
            self._say_goodbye()

    def data_received(self, data: bytes) -> None:
        self._quiet_beats = 0
        self._took(len(data))
        counts = self._metered and len(data) > _A_MOVES_BYTES
        if counts and self._rates.socket_bytes(self.address, len(data)):
            self.cut()
        elif wire := self.transport:
            self._unparsed += data
            if len(self._unparsed) > _BACKLOG_BYTES:
                wire.pause_reading()
            _wake(self._arrival)
        elif self.held > _BACKLOG_BYTES:
            self.cut()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._writable = asyncio.get_running_loop().create_future()

    def resume_writing(self) -> None:
        super().resume_writing()
        _wake(self._writable)
        self._writable = None

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self._timer.cancel()
        # Whatever is left in a cycle stays until the next full collection of garbage.
        self._ws.parser.close()
        self._ws.parser_exc = None
        _wake(self._arrival)
        _wake(self._writable)

    async def _next_frame(self) -> Frame | None:
        while wire := self.transport:
            if self._frames:
                return self._frames.pop(0)
            if self._unparsed:
                self._ws.receive_data(self._unparsed[:_PARSED_AT_ONCE])
                del self._unparsed[:_PARSED_AT_ONCE]
                self._frames = cast(list[Frame], self._ws.events_received())
                if self._ws.state is not OPEN:
                    self._say_goodbye()
                elif pongs := self._ws.data_to_send():
                    wire.writelines(pongs)
            else:
                wire.resume_reading()
                self._arrival = asyncio.get_running_loop().create_future()
                await self._arrival
        # What came just before the caller's goodbye still counts.
        return self._frames.pop(0) if self._frames else None

    def _write(self, message: bytes) -> None:
        if wire := self.transport:
            frame = Frame(Opcode.TEXT, message).serialize(mask=False)
            if self._held_back is None:
                wire.write(frame)
            else:
                self._held_back.append(frame)

    def _flush(self) -> None:
        if self._held_back and (wire := self.transport):
            wire.write(b"".join(self._held_back))
            self._held_back.clear()

    def _say_goodbye(self) -> None:
        """Closing with bytes unread could make the caller's system drop our last message."""
        self._unparsed.clear()
        _wake(self._arrival)
        if wire := self._wire:
            wire.write(b"".join(self._ws.data_to_send()))
            wire.write_eof()
            wire.resume_reading()
            self._timer.cancel()
            self._timer = asyncio.get_running_loop().call_later(_GOODBYE_SECONDS, self.cut)

    def _beat(self) -> None:
        self._quiet_beats += 1
        if (wire := self.transport) is None or self._quiet_beats > 2:
            return self.cut()
        if self._quiet_beats == 2:
            wire.write(Frame(Opcode.PING, b"").serialize(mask=False))
        self._timer = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._beat)
        return None


def _wake(waiter: asyncio.Future[None] | None) -> None:
    if waiter and not waiter.done():
        waiter.set_result(None)

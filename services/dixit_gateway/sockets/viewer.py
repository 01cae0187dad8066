"""Keeping one socket level with its game: every event once and in order, with a view.

While it is level, its room writes to it directly. When it is not, or is slow, it reads what it
has missed in a task of its own, so that it holds up nobody.
"""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress
from functools import partial
from typing import TYPE_CHECKING

from aiohttp import WSMsgType
from msgspec import Raw, json

from dixit_bus.clock import elapsed
from dixit_bus.seat_news import ANYONE, SeatNews
from dixit_client import Client, Place
from dixit_client.missed_news import silence
from dixit_client.retry import retry
from dixit_schemas.ids import GameId, key_of
from dixit_schemas.socket import Hello, Update

if TYPE_CHECKING:
    from dixit_gateway.sockets.bounded_socket import BoundedSocket

# A write may wait once 64 KiB are unsent, and from then on until only 16 KiB are.
_UNSENT_BYTES = 16 * 1024
_FRAME_BYTES = 32 * 1024


class Viewer:
    def __init__(
        self,
        socket: "BoundedSocket",
        adapter: str,
        hello: Hello,
        turn: Callable[[], AbstractAsyncContextManager[object]],
    ) -> None:
        if (transport := socket.request.transport) is None:
            raise ConnectionResetError
        self._socket = socket
        self._turn = turn
        self._transport = transport
        self._adapter = adapter
        self._token = hello.token
        self._key = ANYONE if hello.token is None else key_of(hello.token)
        # The last event, and the numbers of the last view and chat message, that were sent.
        self._told = Place(hello.after, hello.stamp if hello.after else None)
        self._shown: int | None = None
        self._chat = hello.chat_after
        self._level = False
        self._heard_at = elapsed()
        self._in_doubt = asyncio.Event()

    @property
    def wants_chat(self) -> bool:
        return self._chat is not None

    def doubt(self) -> None:
        """Something may have been missed."""
        self._level = False
        self._in_doubt.set()

    async def tell(self, news: SeatNews[Raw], opening: bytes) -> None:
        """`opening` is the `Update` up to the caller's own fields. This never waits."""
        self._heard_at = elapsed()
        if self._told == (news.last, news.stamp):
            return
        if self._told != (news.first - 1, news.follows) or news.shown < (self._shown or 0):
            self.doubt()
            return
        own = news.own.get(self._key) or news.own[ANYONE]
        refs = news.refs.get(self._adapter) or news.refs[ANYONE]
        frame = b"%b,%b,%b}" % (opening, bytes(own)[1:-1], bytes(refs)[1:])
        if await self._send_at_once(frame):
            self._told, self._shown = Place(news.last, news.stamp), news.shown

    async def tell_chat(self, number: int, message: bytes) -> None:
        if self._chat is not None and number > self._chat and await self._send_at_once(message):
            self._chat = number

    async def keep_up(self, client: Client, game: GameId) -> None:
        """For ever, through any outage. It raises a refusal that no retry can mend."""
        while True:
            self._in_doubt.clear()
            await retry(partial(self._catch_up, client, game))
            self._level = not self._in_doubt.is_set()
            await self._doubt_or_silence()

    async def _doubt_or_silence(self) -> None:
        patience, self._heard_at = silence(), elapsed()
        while not self._in_doubt.is_set() and (left := self._heard_at + patience - elapsed()) > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(left):
                    await self._in_doubt.wait()
        self._level = False

    async def _catch_up(self, client: Client, game: GameId) -> None:
        """A page at a time. Only its bytes wait for a slow reader, and those are counted."""
        for read in (self._read_events, self._read_chat):
            more = True
            while more:
                async with self._turn():
                    frames, more = await read(client, game)
                await self._socket.send_all(frames)

    async def _read_events(self, client: Client, game: GameId) -> tuple[list[bytes], bool]:
        page, frames = await client.page_after(game, self._told), []
        # A view that was ahead of the events may show some that the host has since lost.
        if page.events or self._shown != self._told.number:
            at_least = max(page.latest, self._shown or 0)
            view = await client.view(game, self._token, at_least=at_least)
            frames.append(json.encode(Update(page.events, view, page.stamp, page.went_back)))
            self._told, self._shown = Place.after(page), view.number
        return frames, self._told.number < page.latest

    async def _read_chat(self, client: Client, game: GameId) -> tuple[list[bytes], bool]:
        messages = () if self._chat is None else await client.chat_page(game, self._chat)
        if messages:
            self._chat = messages[-1].number
        return [json.encode(message) for message in messages], bool(messages)

    async def _send_at_once(self, frame: bytes) -> bool:
        has_room = self._transport.get_write_buffer_size() < _UNSENT_BYTES
        if self._level and has_room and len(frame) < _FRAME_BYTES:
            with suppress(ConnectionError):
                await self._socket.ws.send_frame(frame, WSMsgType.TEXT)
                return True
        self.doubt()
        return False


def opening_of(news: SeatNews[Raw]) -> bytes:
    parts = json.encode(news.stamp), news.events, bytes(news.shared)[:-1]
    return b'{"type":"Update","stamp":%b,"events":%b,"view":%b' % parts

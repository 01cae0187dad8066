"""Keeping one socket level with its game: every event once and in order, with a view.

While it is level, its room writes to it directly. When it is not, or is slow, it reads what it
has missed in a task of its own, so that it holds up nobody.
"""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

from msgspec import json

from dixit_bus.clock import elapsed
from dixit_bus.seat_news import ANYONE
from dixit_client import Client, Place
from dixit_client.missed_news import silence
from dixit_client.retry import retry
from dixit_gateway.sockets.news import News
from dixit_schemas.ids import GameId, key_of
from dixit_schemas.socket import Hello, Update

if TYPE_CHECKING:
    from dixit_gateway.sockets.bounded_socket import BoundedSocket


class Viewer:
    def __init__(
        self,
        socket: "BoundedSocket",
        client: Client,
        game: GameId,
        adapter: str,
        hello: Hello,
        turn: Callable[[], AbstractAsyncContextManager[object]],
    ) -> None:
        self.wants_changes = hello.changes
        self._socket = socket
        self._client = client
        self._game = game
        self._turn = turn
        self._adapter = adapter
        self._token = hello.token
        self._key = ANYONE if hello.token is None else key_of(hello.token)
        # The last event, and the numbers of the last view and chat message, that were sent.
        self._told = Place(hello.after, hello.stamp if hello.after else None)
        self._shown: int | None = None
        self._chat = hello.chat_after
        # The caller's own fields in the last view, if its room sent that.
        self._own: bytes | None = None
        self._level = self._in_doubt = self._reading = self._left = False
        self._heard_at = elapsed()
        self._timer: asyncio.TimerHandle | None = None

    @property
    def wants_chat(self) -> bool:
        return self._chat is not None

    def doubt(self) -> None:
        """Something may have been missed."""
        self._level, self._in_doubt = False, True
        if not (self._reading or self._left):
            self._reading = True
            self._socket.start(self._keep_up)

    def leave(self) -> None:
        self._left = True
        if self._timer:
            self._timer.cancel()

    def tell(self, news: News) -> None:
        seats = news.seats
        self._heard_at = elapsed()
        if self._told == (seats.last, seats.stamp):
            return
        if self._told != (seats.first - 1, seats.follows) or seats.shown < (self._shown or 0):
            self.doubt()
            return
        own = news.own(self._key, self._adapter)
        if self.wants_changes and self._own and self._shown == news.changed_since:
            message = news.changes(own if own != self._own else b"")
        else:
            message = news.update(own)
        if self._send_at_once(message):
            self._told, self._shown = Place(seats.last, seats.stamp), seats.shown
            self._own = own if self.wants_changes else None

    def tell_chat(self, number: int, message: bytes) -> None:
        if self._chat is not None and number > self._chat and self._send_at_once(message):
            self._chat = number

    async def _keep_up(self) -> None:
        """Through any outage. It raises a refusal that no retry can mend."""
        while self._in_doubt:
            self._in_doubt = False
            await retry(self._catch_up)
        self._level, self._reading, self._heard_at = True, False, elapsed()
        if not (self._timer or self._left):
            self._mind_the_silence(silence())

    def _mind_the_silence(self, patience: float) -> None:
        self._timer = None
        if (left := self._heard_at + patience - elapsed()) <= 0:
            self.doubt()
        else:
            loop = asyncio.get_running_loop()
            self._timer = loop.call_later(left, self._mind_the_silence, patience)

    async def _catch_up(self) -> None:
        """A page at a time. Only its bytes wait for a slow reader, and those are counted."""
        for read in (self._read_events, self._read_chat):
            more = True
            while more:
                async with self._turn():
                    frames, more = await read()
                await self._socket.send_all(frames)

    async def _read_events(self) -> tuple[list[bytes], bool]:
        page, frames = await self._client.page_after(self._game, self._told), []
        # A view that was ahead of the events may show some that the host has since lost.
        if page.events or self._shown != self._told.number:
            at_least = max(page.latest, self._shown or 0)
            view = await self._client.view(self._game, self._token, at_least=at_least)
            frames.append(json.encode(Update(page.events, view, page.stamp, page.went_back)))
            self._told, self._shown, self._own = Place.after(page), view.number, None
        return frames, self._told.number < page.latest

    async def _read_chat(self) -> tuple[list[bytes], bool]:
        if self._chat is None:
            return [], False
        messages = await self._client.chat_page(self._game, self._chat)
        if messages:
            self._chat = messages[-1].number
        return [json.encode(message) for message in messages], bool(messages)

    def _send_at_once(self, message: bytes) -> bool:
        if self._level and self._socket.send_at_once(message):
            return True
        self.doubt()
        return False

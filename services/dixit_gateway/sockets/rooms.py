"""The sockets of one game share a room, which hears that game's news once for them all."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import nats.errors
from msgspec import Raw, json
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from dixit_bus import seat_news
from dixit_bus.runtime.neighbours import Neighbours
from dixit_client.missed_news import ConnectionWatch
from dixit_gateway.sockets.viewer import Viewer, opening_of
from dixit_schemas import subjects
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId

_NEWS = json.Decoder(seat_news.SeatNews[Raw])
_CHAT = json.Decoder(ChatMessage)
_TOLD_AT_ONCE = 100
_MOST_UNTOLD = 64


class _Room:
    def __init__(self) -> None:
        # Replaced, never changed, so that it can be gone through while viewers come and go.
        self.viewers: tuple[Viewer, ...] = ()
        self.subscriptions: dict[str, Subscription] = {}
        self._untold: list[bytes] = []
        self._telling: asyncio.Task[None] | None = None

    async def listen(self, nc: Nats, subject: str, hear: Callable[[Msg], Awaitable[None]]) -> None:
        if subject not in self.subscriptions:
            subscription = await nc.subscribe(subject, cb=hear)
            # Subscribing waits when the connection is clogged, and another viewer may come first.
            if self.subscriptions.setdefault(subject, subscription) is not subscription:
                await subscription.unsubscribe()

    async def hear_news(self, message: Msg) -> None:
        self.take_news(message.data)

    def take_news(self, data: bytes) -> None:
        # Viewers notice a page that was dropped, and read for themselves.
        self._untold = [*self._untold[-_MOST_UNTOLD:], data]
        self._telling = self._telling or asyncio.create_task(self._tell_all())

    async def _tell_all(self) -> None:
        try:
            while self._untold:
                await self._tell(self._untold.pop(0))
        finally:
            self._telling = None

    async def _tell(self, data: bytes) -> None:
        if data == seat_news.DELETED:
            for viewer in self.viewers:
                viewer.doubt()
            return
        news = _NEWS.decode(data)
        opening = opening_of(news)
        async for viewer in self._in_turn():
            await viewer.tell(news, opening)

    async def hear_chat(self, message: Msg) -> None:
        number = _CHAT.decode(message.data).number
        async for viewer in self._in_turn():
            await viewer.tell_chat(number, message.data)

    async def _in_turn(self) -> AsyncIterator[Viewer]:
        """A crowd at one table must not keep the other tables waiting."""
        for place, viewer in enumerate(self.viewers, 1):
            yield viewer
            if place % _TOLD_AT_ONCE == 0:
                await asyncio.sleep(0)


class Rooms:
    def __init__(self, nc: Nats, neighbours: Neighbours) -> None:
        self._nc = nc
        # A game service in this process hands its news over, and its connection has no echo.
        self._seats = neighbours.game_connection or nc
        neighbours.hear_seat_news = self._take_news
        self._rooms: dict[GameId, _Room] = {}
        self._watches = [ConnectionWatch(each, self._doubt) for each in (nc, self._seats)]

    @asynccontextmanager
    async def entered(self, game: GameId, viewer: Viewer) -> AsyncIterator[None]:
        room = self._rooms.setdefault(game, _Room())
        room.viewers += (viewer,)
        try:
            with self._watches[0].needed(), self._watches[1].needed():
                await room.listen(self._seats, seat_news.subject(game), room.hear_news)
                if viewer.wants_chat:
                    chat = subjects.chat_feed(subjects.ALL, game)
                    await room.listen(self._nc, chat, room.hear_chat)
                yield
        finally:
            room.viewers = tuple(other for other in room.viewers if other is not viewer)
            if not room.viewers:
                del self._rooms[game]
                for subscription in room.subscriptions.values():
                    with suppress(nats.errors.Error):
                        await subscription.unsubscribe()

    def _doubt(self) -> None:
        for room in self._rooms.values():
            for viewer in room.viewers:
                viewer.doubt()

    def _take_news(self, game: GameId, data: bytes) -> None:
        if room := self._rooms.get(game):
            room.take_news(data)

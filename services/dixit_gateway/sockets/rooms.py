"""The sockets of one game share a room, which hears that game's news once for them all."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from operator import methodcaller

import nats.errors
from msgspec import json
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from dixit_bus import seat_news
from dixit_bus.runtime.neighbours import Neighbours
from dixit_client.missed_news import ConnectionWatch
from dixit_gateway.sockets.news import News, Shown
from dixit_gateway.sockets.viewer import Viewer
from dixit_schemas import subjects
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId

_CHAT = json.Decoder(ChatMessage)
_TOLD_AT_ONCE = 100
_MOST_UNTOLD = 64

_Telling = Callable[[Viewer], None]


class _Room:
    def __init__(self) -> None:
        # Replaced, never changed, so that it can be gone through while viewers come and go.
        self.viewers: tuple[Viewer, ...] = ()
        self.subscriptions: dict[str, Subscription] = {}
        self._shown: Shown | None = None
        self._untold: list[_Telling] = []
        self._telling: asyncio.Task[None] | None = None

    async def listen(self, nc: Nats, subject: str, hear: Callable[[Msg], Awaitable[None]]) -> None:
        if subject not in self.subscriptions:
            subscription = await nc.subscribe(subject, cb=hear)
            # Subscribing waits when the connection is clogged, and another viewer may come first.
            if self.subscriptions.setdefault(subject, subscription) is not subscription:
                await subscription.unsubscribe()

    async def hear_news(self, message: Msg) -> None:
        self.take_news(message.data)

    async def hear_chat(self, message: Msg) -> None:
        self._tell(methodcaller("tell_chat", _CHAT.decode(message.data).number, message.data))

    def take_news(self, data: bytes) -> None:
        if data == seat_news.DELETED:
            self._tell(Viewer.doubt)
            return
        news = News(data, self._shown)
        self._shown = news.shown if any(one.wants_changes for one in self.viewers) else None
        self._tell(methodcaller("tell", news))

    def _tell(self, tell: _Telling) -> None:
        if self._telling or len(self.viewers) > _TOLD_AT_ONCE:
            self._untold = (
                [*self._untold, tell] if len(self._untold) < _MOST_UNTOLD else [Viewer.doubt]
            )
            self._telling = self._telling or asyncio.create_task(self._tell_the_crowd())
        else:
            for viewer in self.viewers:
                tell(viewer)

    async def _tell_the_crowd(self) -> None:
        """A few at a time, so that one table does not keep the others waiting."""
        try:
            while self._untold:
                tell = self._untold.pop(0)
                for place, viewer in enumerate(self.viewers, 1):
                    tell(viewer)
                    if place % _TOLD_AT_ONCE == 0:
                        await asyncio.sleep(0)
        finally:
            self._telling = None


class Rooms:
    def __init__(self, nc: Nats, neighbours: Neighbours) -> None:
        self._nc = nc
        # A game service in this process hands its news over, and its connection has no echo.
        self._seats = neighbours.game_connection or nc
        neighbours.hear_seat_news = self._take_news
        self._rooms: dict[GameId, _Room] = {}
        self._watches = [ConnectionWatch(each, self._doubt) for each in {nc, self._seats}]
        self._watching = ExitStack()

    async def enter(self, game: GameId, viewer: Viewer) -> None:
        """`leave` must follow, even if this fails."""
        if not self._rooms:
            for watch in self._watches:
                self._watching.enter_context(watch.needed())
        room = self._rooms.setdefault(game, _Room())
        room.viewers += (viewer,)
        await room.listen(self._seats, seat_news.subject(game), room.hear_news)
        if viewer.wants_chat:
            await room.listen(self._nc, subjects.chat_feed(subjects.ALL, game), room.hear_chat)

    async def leave(self, game: GameId, viewer: Viewer) -> None:
        room = self._rooms[game]
        room.viewers = tuple(other for other in room.viewers if other is not viewer)
        if not room.viewers:
            del self._rooms[game]
            if not self._rooms:
                self._watching.close()
            while room.subscriptions:
                with suppress(nats.errors.Error):
                    await room.subscriptions.popitem()[1].unsubscribe()

    def _doubt(self) -> None:
        for room in self._rooms.values():
            for viewer in room.viewers:
                viewer.doubt()

    def _take_news(self, game: GameId, data: bytes) -> None:
        if room := self._rooms.get(game):
            room.take_news(data)

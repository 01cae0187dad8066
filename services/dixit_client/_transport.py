"""What the client needs from a way of reaching the host."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager, suppress
from typing import Protocol

from dixit_client._bookmark import Place
from dixit_client._wire import News
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId
from dixit_schemas.requests import Request
from dixit_schemas.subjects import AboutGame, AboutHost
from dixit_schemas.tournament_commands import AboutTournament

_INBOX_OF_ONE_GAME = 64
_INBOX_OF_ALL_GAMES = 20_000


class Inbox:
    """News for one reader. A reader that falls behind loses it, and reads the history instead."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._count = 0
        self._news: OrderedDict[GameId, list[News]] = OrderedDict()
        self._in_doubt = False
        self._ready = asyncio.Event()

    def put(self, news: News) -> None:
        if self._count >= self._size:
            self.doubt()
        self._news.setdefault(news.game, []).append(news)
        self._count += 1
        self._ready.set()

    def doubt(self) -> None:
        """Something may have been missed."""
        self._in_doubt = True
        self._empty()
        self._ready.set()

    def discard(self, game: GameId, up_to: int) -> None:
        """The reader has these events from the history. Met later, they would look like a loss."""
        waiting = self._news.pop(game, [])
        self._count -= len(waiting)
        for news in waiting:
            if isinstance(news, ChatMessage) or Place.after(news).number > up_to:
                self.put(news)

    async def take(self, patience: float) -> list[News] | None:
        """One game's news. None if some may have been missed, as after so much silence."""
        if not (self._news or self._in_doubt):
            self._ready.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    await self._ready.wait()
        if self._in_doubt or not self._news:
            self._in_doubt = False
            self._empty()
            return None
        _, news = self._news.popitem(last=False)
        self._count -= len(news)
        return news

    def _empty(self) -> None:
        self._news.clear()
        self._count = 0


class Readers:
    """The inboxes that one subscription or socket fills."""

    def __init__(self) -> None:
        self._inboxes: list[Inbox] = []

    def __len__(self) -> int:
        return len(self._inboxes)

    @contextmanager
    def inbox(self, game: GameId | None) -> Iterator[Inbox]:
        inbox = Inbox(_INBOX_OF_ONE_GAME if game else _INBOX_OF_ALL_GAMES)
        self._inboxes.append(inbox)
        try:
            yield inbox
        finally:
            self._inboxes.remove(inbox)

    def put(self, news: News) -> None:
        for inbox in self._inboxes:
            inbox.put(news)

    def doubt(self) -> None:
        for inbox in self._inboxes:
            inbox.doubt()


class Transport(Protocol):
    hears_every_game: bool

    async def ask(
        self, what: AboutHost | AboutGame, game: GameId | None, request: Request
    ) -> bytes:
        """The host's answer. If there is none, raises a `RefusedError` that says to retry."""

    async def ask_tournament(
        self, what: AboutTournament, id: str | None, request: Request
    ) -> bytes:
        """The same, about a tournament. Only the command that creates one has no id."""

    async def ready(self) -> bool:
        """Whether games can be played."""

    def listen(self, game: GameId | None) -> AbstractAsyncContextManager[Inbox]:
        """The feed of one game, or of all the adapter's games."""

"""What the client needs from a way of reaching the host."""

import asyncio
from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from typing import Protocol

from dixit_client._wire import News
from dixit_schemas.ids import GameId
from dixit_schemas.requests import Request
from dixit_schemas.subjects import AboutGame, AboutHost

_INBOX_OF_ONE_GAME = 64
_INBOX_OF_ALL_GAMES = 20_000


class Inbox:
    """News for one reader. A reader that falls behind loses it, and reads the history instead."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._news: list[News] = []
        self._in_doubt = False
        self._ready = asyncio.Event()

    def put(self, news: News) -> None:
        if len(self._news) >= self._size:
            self.doubt()
        self._news.append(news)
        self._ready.set()

    def doubt(self) -> None:
        """Something may have been missed."""
        self._news.clear()
        self._in_doubt = True
        self._ready.set()

    async def take(self, patience: float) -> list[News] | None:
        """None if something may have been missed, as after `patience` seconds of silence."""
        try:
            async with asyncio.timeout(patience):
                await self._ready.wait()
        except TimeoutError:
            self.doubt()
        self._ready.clear()
        news, self._news = self._news, []
        in_doubt, self._in_doubt = self._in_doubt, False
        return None if in_doubt else news


class Readers:
    """The inboxes that one subscription or socket fills."""

    def __init__(self) -> None:
        self._inboxes: set[Inbox] = set()

    def __len__(self) -> int:
        return len(self._inboxes)

    @contextmanager
    def inbox(self, game: GameId | None) -> Iterator[Inbox]:
        inbox = Inbox(_INBOX_OF_ONE_GAME if game else _INBOX_OF_ALL_GAMES)
        self._inboxes.add(inbox)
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

    async def ready(self) -> bool:
        """Whether games can be played."""

    def listen(self, game: GameId | None) -> AbstractAsyncContextManager[Inbox]:
        """The feed of one game, or of all the adapter's games."""

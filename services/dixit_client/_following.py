"""Following games: every event once and in order, whatever happens to the connection."""

import asyncio
import random
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from dixit_client._calls import Calls, game_id, pause_after
from dixit_client._fold import apply, changes_private_part
from dixit_client._wire import Event, News, Page, RefusedError
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId
from dixit_schemas.public import EventPage, GameEnded, UnknownEvent
from dixit_schemas.socket import Update
from dixit_schemas.views import View

T = TypeVar("T")

# The feed can lose its last message without a gap to show it, so silence is checked.
_SILENCE_SECONDS = 45
# A game that the adapter only watches is not on its feed.
_POLL_SECONDS = 1


async def insist(call: Callable[[], Awaitable[T]]) -> T:
    while True:
        try:
            return await call()
        except RefusedError as error:
            if not error.retryable:
                raise
            await asyncio.sleep(pause_after(error, random.uniform(0.2, 0.6)))


def silence() -> float:
    return _SILENCE_SECONDS * random.uniform(0.7, 1.3)


class Following(Calls):
    """These wait out any outage. Close one with `contextlib.aclosing` to stop at once."""

    async def events(self, game: GameId, after: int = 0) -> AsyncGenerator[Event, None]:
        """The game's events after that number, past and future, up to `GameEnded`."""
        if (await insist(partial(self.view, game))).ending:
            for event in await insist(partial(self.history, game, after)):
                yield event
            return
        async with aclosing(self._news(game_id(game), after)) as stream:
            async for page in stream:
                assert isinstance(page, EventPage)
                for event in page.events:
                    yield event
                    if isinstance(event, GameEnded):
                        return

    async def views(self, game: GameId, token: str | None = None) -> AsyncGenerator[View, None]:
        """The token's view now and after each change, until it shows the end."""
        number = 0
        after = (await insist(lambda: self.view(game))).number
        async with aclosing(self.updates(game, token, after)) as updates:
            async for update in updates:
                if isinstance(update, Update) and update.view.number > number:
                    number = update.view.number
                    yield update.view
                    if update.view.ending:
                        return

    async def updates(
        self, game: GameId, token: str | None = None, after: int = 0, chat_after: int | None = None
    ) -> AsyncGenerator[Update[Event] | ChatMessage, None]:
        """Events with a view that shows at least those, and chat if asked for. It never ends."""
        view: View | None = None
        async with aclosing(self._news(game_id(game), after, chat_after)) as stream:
            async for news in stream:
                if isinstance(news, ChatMessage):
                    yield news
                    continue
                view = (view and _advance(view, news.events, token is not None)) or await insist(
                    partial(self.view, game, token, at_least=news.latest)
                )
                yield Update(news.events, view)

    async def _news(
        self, game: GameId, after: int, chat_after: int | None = None
    ) -> AsyncGenerator[News, None]:
        """The first page comes even if it is empty. No later one is."""
        async with self._transport.listen(game) as inbox:
            arrived: list[News] | None = None
            first = heard = True
            while True:
                if arrived is None:
                    async for page in self._pages(game, after):
                        if first or page.events:
                            yield page
                        heard = page.on_feed or self._transport.hears_every_game
                        first, after = False, after + len(page.events)
                    if chat_after is not None:
                        arrived = [*await insist(partial(self.chat, game, chat_after))]
                for news in _merged(arrived or []):
                    if isinstance(news, EventPage):
                        async for page in self._next(news, after):
                            yield page
                            after = page.events[-1].number
                    elif chat_after is not None and news.number > chat_after:
                        yield news
                        chat_after = news.number
                arrived = await inbox.take(silence() if heard else _POLL_SECONDS)

    async def _next(self, heard: Page, after: int) -> AsyncGenerator[Page, None]:
        """What a page from the feed brings after that number, with any gap before it filled."""
        if not heard.events or heard.events[-1].number <= after:
            return
        overlap = after + 1 - heard.events[0].number
        if overlap >= 0:
            yield replace(heard, events=heard.events[overlap:]) if overlap else heard
            return
        async for page in self._pages(heard.game, after):
            if page.events:
                yield page

    async def _pages(self, game: GameId, after: int) -> AsyncGenerator[Page, None]:
        while True:
            page = await insist(partial(self.page, game, after))
            yield page
            after += len(page.events)
            if after >= page.latest:
                return


def _advance(view: View, events: tuple[Event, ...], has_token: bool) -> View | None:
    """None if the host knows more about the next view than these events say."""
    for event in events:
        if event.number <= view.number:
            continue
        if changes_private_part(view, event) if has_token else isinstance(event, UnknownEvent):
            return None
        view = apply(view, event)
    return view


def _merged(arrived: list[News]) -> list[News]:
    """Consecutive pages as one, so that a busy reader does less work, not more."""
    if len(arrived) < 2:
        return arrived
    merged: list[News] = []
    for news in arrived:
        last = merged[-1] if merged else None
        if (
            isinstance(news, EventPage)
            and isinstance(last, EventPage)
            and news.events
            and last.events
            and news.events[0].number == last.events[-1].number + 1
        ):
            merged[-1] = replace(news, events=last.events + news.events)
        else:
            merged.append(news)
    return merged

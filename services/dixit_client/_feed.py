"""Following all of an adapter's games, from wherever it left off."""

import time
from collections.abc import AsyncGenerator, Iterator, Mapping, MutableMapping
from contextlib import aclosing, contextmanager
from datetime import UTC, datetime, timedelta

from dixit_client._bookmark import Bookmark
from dixit_client._following import Following, insist, silence
from dixit_client._wire import News, Page, RefusedError
from dixit_schemas.adapters import CaughtUp
from dixit_schemas.ids import GameId
from dixit_schemas.limits import AFTERWORD_SECONDS
from dixit_schemas.listing import GameSummary
from dixit_schemas.public import EventPage
from dixit_schemas.replies import Reason

_CLOCKS_MAY_DIFFER = timedelta(minutes=10)
_AFTERWORD = timedelta(seconds=AFTERWORD_SECONDS) + _CLOCKS_MAY_DIFFER
# A busy feed is never silent, but it too can lose a game's last message.
_CHECK_SECONDS = 300


@contextmanager
def _skipping_a_lost_game() -> Iterator[None]:
    """A deleted or damaged game must not stop the others."""
    try:
        yield
    except RefusedError as error:
        if error.code not in (Reason.NO_SUCH_GAME, Reason.UNREADABLE, Reason.INTERNAL):
            raise


class Feeding(Following):
    async def feed(
        self,
        seen: Bookmark | MutableMapping[GameId, int] | None = None,
        since: datetime | None = None,
    ) -> AsyncGenerator[Page, None]:
        """New events of all this adapter's games, a page at a time. It never ends.

        Give it a `Bookmark`, or a bookmark's two parts. The bookmark moves past a page when the
        next is asked for, so whenever you store it, no unhandled event lies behind it.
        """
        if not isinstance(seen, Bookmark):
            seen = Bookmark({} if seen is None else seen, since)
        async with aclosing(self.marked_feed(seen)) as stream:
            async for news in stream:
                if isinstance(news, EventPage):
                    yield news

    async def marked_feed(self, bookmark: Bookmark) -> AsyncGenerator[Page | CaughtUp, None]:
        """`feed`, and `CaughtUp` whenever nothing is left of the past, as after an outage."""
        async with aclosing(self._all_news(bookmark)) as stream:
            async for news in stream:
                if isinstance(news, CaughtUp):
                    bookmark.since = news.since
                    for game in news.forget:
                        bookmark.seen.pop(game, None)
                    yield news
                else:
                    yield news
                    bookmark.seen[news.game] = news.events[-1].number

    async def _all_news(self, bookmark: Bookmark) -> AsyncGenerator[Page | CaughtUp, None]:
        began = bookmark.since - _CLOCKS_MAY_DIFFER if bookmark.since else datetime.now(UTC)
        bookmark.since = bookmark.since or began
        async with self._transport.listen(None) as inbox:
            while True:
                async for news in self._catch_up(bookmark.seen, began, bookmark.since):
                    yield news
                check_at = time.monotonic() + _CHECK_SECONDS
                while time.monotonic() < check_at and (arrived := await inbox.take(silence())):
                    async for page in self._heard(bookmark.seen, arrived):
                        yield page

    async def _heard(
        self, seen: Mapping[GameId, int], arrived: list[News]
    ) -> AsyncGenerator[Page, None]:
        for news in arrived:
            if isinstance(news, EventPage):
                with _skipping_a_lost_game():
                    async for page in self._next(news, seen.get(news.game, 0)):
                        yield page

    async def _catch_up(
        self, seen: Mapping[GameId, int], began: datetime, since: datetime
    ) -> AsyncGenerator[Page | CaughtUp, None]:
        async def list_games() -> list[GameSummary]:
            return [summary async for summary in self.games(since - _AFTERWORD)]

        checked = datetime.now(UTC)
        listed = await insist(list_games)
        unfinished = [s.game for s in listed if s.state != "ended" or s.updated >= began]
        # Reading an idle game would only bring it back into the host's memory.
        unchanged = {s.game for s in listed if s.latest == seen.get(s.game, 0)}
        for game in dict.fromkeys([*seen, *unfinished]):
            if game in unchanged:
                continue
            with _skipping_a_lost_game():
                async for page in self._pages(game, seen.get(game, 0)):
                    if page.events:
                        yield page
        yield CaughtUp(checked, tuple(seen.keys() - {summary.game for summary in listed}))

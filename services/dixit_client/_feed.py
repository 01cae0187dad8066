"""Following all of an adapter's games, from wherever it left off."""

import asyncio
from collections.abc import AsyncGenerator, MutableMapping
from contextlib import aclosing
from datetime import datetime, timedelta
from functools import partial

from dixit_client._bookmark import Bookmark, Place
from dixit_client._following import Following
from dixit_client._transport import Inbox
from dixit_client._wire import News, Page, RefusedError, now
from dixit_client.missed_news import silence
from dixit_client.retry import retry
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
# Each check moves a bookmark's `since`, so its reader has seen no event much later than that.
_SEEN_AFTER_SINCE = timedelta(seconds=_CHECK_SECONDS + 60) + _CLOCKS_MAY_DIFFER
_STAMP_OF_NO_EVENT = "-"
# A deleted or damaged game must not stop the others.
_LOST = (Reason.NO_SUCH_GAME, Reason.UNREADABLE, Reason.INTERNAL)


class Feeding(Following):
    async def feed(
        self,
        seen: Bookmark | MutableMapping[GameId, int] | None = None,
        since: datetime | None = None,
    ) -> AsyncGenerator[Page, None]:
        """New events of all this adapter's games, a page at a time. It never ends.

        Give it a `Bookmark`, or a bookmark's `seen` and `since`. The bookmark moves past a page
        when the next is asked for, so whenever you store it, no unhandled event lies behind it.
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
                    bookmark.stamps.update(news.stamps)
                    for game in news.forget:
                        bookmark.forget(game)
                    yield news
                elif news.events:
                    yield news
                    bookmark.move(news.game, Place.after(news))

    async def _all_news(self, bookmark: Bookmark) -> AsyncGenerator[Page | CaughtUp, None]:
        clock = asyncio.get_running_loop().time
        began = bookmark.since - _CLOCKS_MAY_DIFFER if bookmark.since else now()
        bookmark.since = bookmark.since or began
        async with self._transport.listen(None) as inbox:
            while True:
                async for news in self._catch_up(bookmark, began, bookmark.since, inbox):
                    yield news
                check_at = clock() + _CHECK_SECONDS
                while clock() < check_at and (arrived := await inbox.take(silence())):
                    async for page in self._heard(bookmark, arrived, inbox):
                        yield page

    async def _heard(
        self, bookmark: Bookmark, arrived: list[News], inbox: Inbox
    ) -> AsyncGenerator[Page, None]:
        game = arrived[0].game
        pages = [news for news in arrived if isinstance(news, EventPage)]
        try:
            async for page in self._next(pages, bookmark.place(game), inbox):
                yield page
        except RefusedError as error:
            if error.code not in _LOST:
                raise
            if error.code == Reason.NO_SUCH_GAME and game in bookmark.seen:
                # It is the next `CaughtUp` that tells the reader.
                inbox.doubt()

    async def _catch_up(
        self, bookmark: Bookmark, began: datetime, since: datetime, inbox: Inbox
    ) -> AsyncGenerator[Page | CaughtUp, None]:
        async def list_games() -> dict[GameId, GameSummary]:
            return {summary.game: summary async for summary in self.games(since - _AFTERWORD)}

        checked, seen_until = now(), None
        listed = await retry(list_games)
        unfinished = [s.game for s in listed.values() if s.state != "ended" or s.updated >= began]
        gone: dict[GameId, None] = {}
        running = set[GameId]()
        stamps: dict[GameId, str] = {}
        for game in dict.fromkeys([*bookmark.seen, *unfinished]):
            place, summary = bookmark.place(game), listed.get(game)
            try:
                if place.number and not place.stamp:
                    seen_until = seen_until or await self._seen_until(since)
                    place = await self._stamped(game, place.number, summary, seen_until)
                # Reading an idle game would only bring it back into the host's memory.
                if summary is None or place != (summary.latest, summary.stamp):
                    async for page in self._pages(game, place, inbox):
                        yield page
                # The list is only a cache, and a game that is forgotten would be delivered again.
                if summary is None and not (await retry(partial(self.view, game))).ending:
                    running.add(game)
            except RefusedError as error:
                if error.code not in _LOST:
                    raise
                if error.code == Reason.NO_SUCH_GAME and game in bookmark.seen:
                    gone[game] = None
            if place.stamp and bookmark.place(game) == (place.number, None):
                stamps[game] = place.stamp
        kept = (listed.keys() | running) - gone.keys()
        forget = tuple(game for game in bookmark.seen if game not in kept)
        yield CaughtUp(checked, forget, tuple(gone), stamps)

    async def _seen_until(self, since: datetime) -> datetime:
        """The latest time of an event that a reader can have seen, who last caught up then."""
        latest, restored = since + _SEEN_AFTER_SINCE, (await retry(self.games_page)).restored
        return restored if restored and since < restored < latest else latest

    async def _stamped(
        self, game: GameId, number: int, summary: GameSummary | None, seen_until: datetime
    ) -> Place:
        """With no stamp to go by, the event is taken for the one seen, unless it is too new."""
        if summary and summary.latest == number and summary.updated <= seen_until:
            return Place(number, summary.stamp)
        events = (await retry(partial(self.page, game, number - 1))).events
        if not events or events[0].time > seen_until:
            return Place(number, _STAMP_OF_NO_EVENT)
        return Place(number, (await retry(partial(self.page, game, number))).follows)

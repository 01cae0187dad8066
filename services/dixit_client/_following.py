"""Following games: every event once and in order, whatever happens to the connection.

If the host has lost events that a reader has had, that reader gets the game again from its start.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from msgspec.structs import replace

from dixit_client._bookmark import Place
from dixit_client._calls import Calls, game_id
from dixit_client._fold import apply, changes_private_part
from dixit_client._transport import Inbox
from dixit_client._wire import Event, News, Page
from dixit_client.missed_news import silence
from dixit_client.retry import retry
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId
from dixit_schemas.public import EventPage, GameEnded, UnknownEvent
from dixit_schemas.socket import Update
from dixit_schemas.views import View

# A game that the adapter only watches is not on its feed.
_POLL_SECONDS = 1


class Following(Calls):
    """These wait out any outage. Close one with `contextlib.aclosing` to stop at once.

    A slow reader of views skips to a later one. After an `UnknownEvent`, which `fold` steps over,
    the view is read from the host. Over NATS, a game that the adapter only watches is asked for
    once a second.
    """

    async def events(self, game: GameId, after: int = 0) -> AsyncGenerator[Event, None]:
        """The game's events after that number, past and future, up to `GameEnded`."""
        place, look = Place(after), partial(self.view, game)
        if (await retry(look)).ending:
            async for page in self._pages(game, place):
                place = Place.after(page)
                for event in page.events:
                    yield event
            # The game may have gone back meanwhile.
            if (await retry(look)).ending:
                return
        async with aclosing(self._news(game_id(game), place)) as stream:
            async for news in stream:
                assert isinstance(news, EventPage)
                for event in news.events:
                    yield event
                    if isinstance(event, GameEnded):
                        return

    async def views(self, game: GameId, token: str | None = None) -> AsyncGenerator[View, None]:
        """The token's view now and after each change, until it shows the end."""
        last = None
        async with aclosing(self._views(game, token)) as views:
            async for view in views:
                if view != last:
                    yield (last := view)

    async def updates(
        self,
        game: GameId,
        token: str | None = None,
        after: int = 0,
        chat_after: int | None = None,
        *,
        stamp: str | None = None,
    ) -> AsyncGenerator[Update[Event] | ChatMessage, None]:
        """Events with a view that shows at least those, and chat if asked for. It never ends.

        To go on from an earlier `Update`, give its `stamp` as well as its last event's number.
        """
        view = None
        async with aclosing(self._updates(game, token, Place(after, stamp), chat_after)) as stream:
            async for news in stream:
                if isinstance(news, ChatMessage):
                    yield news
                elif news.events or news.view != view:
                    view = news.view
                    yield news

    async def _views(self, game: GameId, token: str | None) -> AsyncGenerator[View, None]:
        """`views`, and the same view again whenever the host has confirmed it."""
        place = Place((await retry(partial(self.view, game))).number)
        async with aclosing(self._updates(game, token, place)) as updates:
            async for update in updates:
                assert isinstance(update, Update)
                yield update.view
                if update.view.ending:
                    return

    async def _updates(
        self, game: GameId, token: str | None, place: Place, chat_after: int | None = None
    ) -> AsyncGenerator[Update[Event] | ChatMessage, None]:
        view: View | None = None
        async with aclosing(self._news(game_id(game), place, chat_after)) as stream:
            async for news in stream:
                if isinstance(news, ChatMessage):
                    yield news
                    continue
                at_least = max(news.latest, view.number if view else 0)
                # No stamp vouches for a view that is ahead of the events.
                if view and view.number == place.number and not news.went_back:
                    view = _advance(view, news.events, token is not None)
                else:
                    view = None
                view = view or await retry(partial(self.view, game, token, at_least=at_least))
                place = Place.after(news)
                yield Update(news.events, view, news.stamp, news.went_back)

    async def _news(
        self, game: GameId, place: Place, chat_after: int | None = None
    ) -> AsyncGenerator[News, None]:
        """A page is empty if the host was asked and had nothing new."""
        async with self._transport.listen(game) as inbox:
            arrived: list[News] | None = None
            on_feed = True
            while True:
                if arrived is None:
                    async for page in self._pages(game, place, inbox):
                        yield page
                        place = Place.after(page)
                        on_feed = page.on_feed or self._transport.hears_every_game
                    arrived = []
                    if chat_after is not None:
                        arrived += await retry(partial(self.chat, game, chat_after))
                async for page in self._next(_merged(arrived), place, inbox):
                    yield page
                    place = Place.after(page)
                for news in arrived:
                    if isinstance(news, EventPage) or chat_after is None:
                        continue
                    if news.number > chat_after:
                        yield news
                        chat_after = news.number
                arrived = await inbox.take(silence() if on_feed else _POLL_SECONDS)

    async def _next(
        self, heard: list[Page], place: Place, inbox: Inbox
    ) -> AsyncGenerator[Page, None]:
        """What one game's pages from the feed bring. If one does not fit, the host is asked."""
        for page in heard:
            if place.leads_to(page):
                yield page
                place = Place.after(page)
            elif Place.after(page) != place:
                async for read in self._pages(page.game, place, inbox):
                    yield read
                return

    async def _pages(
        self, game: GameId, place: Place, inbox: Inbox | None = None
    ) -> AsyncGenerator[Page, None]:
        while True:
            page = await retry(partial(self.page_after, game, place))
            if inbox:
                inbox.discard(page.game, up_to=page.latest)
            yield page
            if (place := Place.after(page)).number >= page.latest:
                return


def _advance(view: View, events: tuple[Event, ...], has_token: bool) -> View | None:
    """None if the host knows more about the next view than these events say."""
    for event in events:
        if changes_private_part(view, event) if has_token else isinstance(event, UnknownEvent):
            return None
        view = apply(view, event)
    return view


def _merged(arrived: list[News]) -> list[Page]:
    """Consecutive pages as one, so that a busy reader does less work, not more."""
    pages: list[Page] = []
    for news in arrived:
        if not isinstance(news, EventPage):
            continue
        if pages and pages[-1].events and Place.after(last := pages[-1]).leads_to(news):
            pages[-1] = replace(news, events=last.events + news.events, follows=last.follows)
        else:
            pages.append(news)
    return pages

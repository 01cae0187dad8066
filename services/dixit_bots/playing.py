"""Following this instance's share of the games that have bots, and making their moves.

Work follows from state: a duty's task lives for as long as the game shows that duty, and tries
until it does not. So a restart, a second instance or a lost answer needs no special case.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random

import structlog
from msgspec.structs import replace
from tenacity import AsyncRetrying, wait_exponential, wait_fixed

from dixit_bots.followed_game import Duty, FollowedGame
from dixit_bots.minds import Minds
from dixit_bots.pace import delay
from dixit_bus.cluster.sharing import Sharing
from dixit_client import Bookmark, Client, Event, Place, RefusedError
from dixit_schemas.adapters import CaughtUp
from dixit_schemas.ids import GameId
from dixit_schemas.public import EventPage
from dixit_schemas.replies import Reason

# Tables of bots alone would otherwise fill the host's queues ahead of people's moves.
_HURRIED_MOVES_AT_ONCE = 64
_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 30
_ECHO_SECONDS = 10
_IDLE_SECONDS = 600.0
_MOVED_ON = {
    Reason.ID_REUSED,
    Reason.ALREADY_DONE,
    Reason.WRONG_PHASE,
    Reason.WRONG_ROUND,
    Reason.NOT_STORYTELLER,
    Reason.NOT_IN_HAND,
    Reason.NOT_SEATED,
    Reason.PAUSED,
    Reason.GAME_OVER,
}
_log = structlog.get_logger()


@dataclass
class _Followed:
    table: FollowedGame
    place: Place = field(default_factory=Place)
    heard_at: float = 0
    tasks: dict[Duty, asyncio.Task[None]] = field(default_factory=dict)


class Bots:
    """`games` are those in memory: a game that has ended or lies idle is not among them."""

    def __init__(
        self,
        client: Client,
        sharing: Sharing,
        minds: Minds,
        pace: float = 1,
        idle_seconds: float = _IDLE_SECONDS,
    ) -> None:
        self.following = False
        self.games: dict[GameId, _Followed] = {}
        self._client = client
        self._sharing = sharing
        self._minds = minds
        self._pace = pace
        self._idle_seconds = idle_seconds
        self._bookmark = Bookmark()
        # True for a game with news that came too late for the reading under way.
        self._recalling: dict[GameId, bool] = {}
        self._hurry = asyncio.Semaphore(_HURRIED_MOVES_AT_ONCE)
        self._chance = Random()
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        """Until it is cancelled."""
        async with self._tasks:
            self._tasks.create_task(self._tidy())
            await self._sharing.run(self._play_share)

    async def _play_share(self) -> None:
        for game in [*filter(self._sharing.other_owner, self.games)]:
            self._forget(game)
        # The feed then tells again of the games that were another instance's until now.
        self._bookmark = Bookmark()
        for game, followed in self.games.items():
            self._bookmark.move(game, followed.place)
        await AsyncRetrying(wait=wait_fixed(_RETRY_SECONDS))(self._follow)

    async def _follow(self) -> None:
        try:
            # Deserted tables pile up over the years, and none needs a bot before its next event.
            async for listed in self._client.games():
                is_idle = listed.state in ("lobby", "paused") and listed.game not in self.games
                if is_idle and listed.latest:
                    self._bookmark.move(listed.game, Place(listed.latest, listed.stamp))
            self.following = True
            async with aclosing(self._client.marked_feed(self._bookmark)) as feed:
                async for news in feed:
                    self._hear_feed(news)
        except Exception as error:
            _log.warning("the bots lost the feed", error=repr(error))
            self.following = False
            raise

    def _hear_feed(self, news: EventPage[Event] | CaughtUp) -> None:
        if isinstance(news, CaughtUp):
            # The feed has checked only its own place in each game against the host's history.
            for game, followed in self.games.items():
                if followed.place != self._bookmark.place(game):
                    self._recall(game)
            return
        try:
            self._hear(news)
        except Exception:
            _log.exception("bots cannot follow this game", game=news.game)
            self._forget(news.game)

    def _hear(self, page: EventPage[Event]) -> None:
        game, place = page.game, Place.after(page)
        if self._sharing.other_owner(game) or not page.events:
            return
        if page.went_back:
            self._forget(game)
        if game not in self.games and page.events[0].number == 1:
            self.games[game] = _Followed(FollowedGame(page.events[0]))
        followed = self.games.get(game)
        if followed and followed.place.leads_to(page):
            followed.table.hear(page.events)
            followed.place, followed.heard_at = place, time.monotonic()
            if place.number >= page.latest:
                self._take_up_duties(followed)
        elif followed is None or place.number > followed.place.number:
            self._recall(game)

    def _take_up_duties(self, followed: _Followed) -> None:
        table = followed.table
        if table.view.ending:
            self._forget(table.view.game)
            return
        if not table.view.paused:
            self._minds.studying.begin(table.view.deck)
        duties = table.duties()
        for duty in followed.tasks.keys() - duties:
            followed.tasks.pop(duty).cancel()
        for duty in duties - followed.tasks.keys():
            followed.tasks[duty] = self._tasks.create_task(self._see_to(table, duty))

    def _recall(self, game: GameId) -> None:
        """Read the game up to its last event, without holding up the feed."""

        async def read_on() -> None:
            place = self.games[game].place if game in self.games else Place()
            while True:
                self._hear(page := await self._client.page_after(game, place))
                if (place := Place.after(page)).number >= page.latest:
                    return

        async def recall() -> None:
            while self._recalling[game]:
                self._recalling[game] = False
                await self._insist(game, read_on)
            del self._recalling[game]

        if game not in self._recalling:
            self._tasks.create_task(recall())
        self._recalling[game] = True

    def _forget(self, game: GameId) -> None:
        if followed := self.games.pop(game, None):
            for task in followed.tasks.values():
                task.cancel()

    async def _see_to(self, table: FollowedGame, duty: Duty) -> None:
        game = table.view.game

        async def move_until_cancelled() -> None:
            while True:
                async with nullcontext() if duty.among_people else self._hurry:
                    await self._move(table, duty)
                await asyncio.sleep(_ECHO_SECONDS)
                # The feed would have ended this task by now, had it lost nothing.
                self._recall(game)

        now = datetime.now(UTC)
        await asyncio.sleep(delay(table.view, now, self._chance, self._pace, duty.seat))
        await self._insist(game, move_until_cancelled)

    async def _insist(self, game: GameId, work: Callable[[], Awaitable[None]]) -> None:
        async def attempt() -> None:
            try:
                await work()
            except RefusedError as error:
                if error.code == Reason.NO_SUCH_GAME:
                    self._bookmark.forget(game)
                    self._forget(game)
                    return
                log = _log.debug if error.code in _MOVED_ON or error.retryable else _log.warning
                log("a bot was refused", game=game, code=error.code)
                raise
            except Exception:
                _log.exception("a bot failed", game=game)
                raise

        longer = wait_exponential(_RETRY_SECONDS, max=_LONGEST_RETRY_SECONDS)
        await AsyncRetrying(wait=longer)(attempt)

    async def _move(self, table: FollowedGame, duty: Duty) -> None:
        game = table.view.game
        view = await self._client.view(game, seat=duty.seat, at_least=table.view.number)
        if (view.round, view.phase) != (duty.round, duty.phase):
            return
        for place, move in enumerate(await self._minds.choose(view, table.told), len(view.played)):
            # Every instance gives this move the same id, so only one of them makes it.
            id = f"{duty.round}-{duty.phase}-{place}"
            await self._client.send(game, replace(move, id=id), None, seat=duty.seat)

    async def _tidy(self) -> None:
        """An idle game is read again from its history when something happens in it."""
        while True:
            await asyncio.sleep(self._idle_seconds / 10)
            now = time.monotonic()
            for game, followed in list(self.games.items()):
                if not followed.tasks and now - followed.heard_at > self._idle_seconds:
                    self._forget(game)

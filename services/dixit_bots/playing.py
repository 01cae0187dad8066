"""Following this instance's share of the games that have bots, and making their moves.

Work follows from state: a duty's task lives for as long as the game shows that duty, and tries
until it does not. So a restart, a second instance or a lost answer needs no special case.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing, nullcontext
from dataclasses import dataclass, field
from datetime import UTC, datetime
from random import Random

import structlog
from msgspec.structs import replace

from dixit_bots.followed_game import Duty, FollowedGame
from dixit_bots.minds import Minds
from dixit_bots.pace import delay
from dixit_bus.cluster.sharing import Sharing
from dixit_client import Client, Event, RefusedError
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Reason

# Tables of bots alone would otherwise fill the host's queues ahead of people's moves.
_HURRIED_MOVES_AT_ONCE = 64
_RETRY_SECONDS = (0.5, 30.0)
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
        self._seen: dict[GameId, int] = {}
        self._recalling: dict[GameId, int] = {}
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
        self._seen = {game: seen for game, seen in self._seen.items() if game in self.games}
        while True:
            try:
                await self._follow()
            except Exception as error:
                _log.warning("the bots lost the feed", error=repr(error))
            self.following = False
            await asyncio.sleep(_RETRY_SECONDS[0])

    async def _follow(self) -> None:
        # Deserted tables pile up over the years, and none needs a bot before its next event.
        async for listed in self._client.games():
            if listed.state in ("lobby", "paused") and listed.latest:
                self._seen.setdefault(listed.game, listed.latest)
        self.following = True
        async with aclosing(self._client.feed(self._seen)) as feed:
            async for page in feed:
                try:
                    self._hear(page.game, page.events, page.latest)
                except Exception:
                    _log.exception("bots cannot follow this game", game=page.game)
                    self._forget(page.game)

    def _hear(self, game: GameId, events: Sequence[Event], latest: int = 0) -> None:
        if self._sharing.other_owner(game):
            return
        if game not in self.games and events[0].number > 1:
            self._recall(game, events[-1].number)
            return
        if game not in self.games:
            self.games[game] = _Followed(FollowedGame(events[0]))
        followed = self.games[game]
        table = followed.table
        table.hear(events)
        followed.heard_at = time.monotonic()
        if table.view.ending:
            self._forget(game)
        elif table.view.number >= latest:
            if not table.view.paused:
                self._minds.prepare(table.view.deck)
            duties = table.duties()
            for duty in followed.tasks.keys() - duties:
                followed.tasks.pop(duty).cancel()
            for duty in duties - followed.tasks.keys():
                followed.tasks[duty] = self._tasks.create_task(self._see_to(table, duty))

    def _recall(self, game: GameId, number: int) -> None:
        """Read a forgotten game again, up to that number, without holding up the feed."""

        async def recall() -> None:
            history = await self._client.history(game)
            while len(history) < self._recalling[game]:
                history += await self._client.history(game, len(history))
            self._hear(game, history)

        async def insist() -> None:
            await self._insist(game, recall)
            del self._recalling[game]

        if game not in self._recalling:
            self._tasks.create_task(insist())
        self._recalling[game] = number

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
                if missed := await self._client.history(game, table.view.number):
                    self._hear(game, missed)

        await asyncio.sleep(delay(table.view, datetime.now(UTC), self._chance, self._pace))
        await self._insist(game, move_until_cancelled)

    async def _insist(self, game: GameId, attempt: Callable[[], Awaitable[None]]) -> None:
        pause, longest = _RETRY_SECONDS
        while True:
            try:
                await attempt()
                return
            except RefusedError as error:
                if error.code == Reason.NO_SUCH_GAME:
                    self._seen.pop(game, None)
                    self._forget(game)
                    return
                log = _log.debug if error.code in _MOVED_ON or error.retryable else _log.warning
                log("a bot was refused", game=game, code=error.code)
            except Exception:
                _log.exception("a bot failed", game=game)
            await asyncio.sleep(pause)
            pause = min(2 * pause, longest)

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

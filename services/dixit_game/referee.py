"""The referee of every table: it writes what is due, publishes the feed and keeps the index."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from dixit_bus.clock import elapsed, now
from dixit_bus.cluster.gateways import Gateways
from dixit_bus.connection import Connection
from dixit_bus.runtime.commands import CommandRuntime
from dixit_bus.runtime.game_runtime import GameRuntime
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.neighbours import Neighbours
from dixit_game import feed
from dixit_game.adapter_outages import AdapterOutages
from dixit_game.index_entries import OVERDUE, describes, entry_for, needs_a_service
from dixit_game.rules.deadlines import move_deadline
from dixit_game.rules.decide import due
from dixit_game.rules.fold import begin, evolve_all
from dixit_game.rules.record import Record, answer
from dixit_game.rules.state import Game
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.events import DeadlinePassed, DeadlineSet, GameCreated, GameEvent, NothingChanged
from dixit_schemas.listing import IndexEntry
from dixit_schemas.replies import Accepted
from dixit_schemas.subjects import WEB

_FINISHED_STAY_SECONDS = 5
# The longest that the feed waits for a commit that is on its way.
_GATHER_SECONDS = 0.5


class LiveGame(Record):
    """A record, and how much of it the feed and the index have been told."""

    __slots__ = ("clock_reached", "entry", "first_due", "gathering", "last_commit", "published")

    def __init__(self, id: str, first: Commit[GameEvent]) -> None:
        super().__init__(id, first)
        self.last_commit = first.number
        self.first_due: datetime | None = None
        # The latest time in a commit since the deadline was set. Later ones may have earlier times.
        self.clock_reached = first.time
        self.published = 0
        self.gathering: asyncio.TimerHandle | None = None
        self.entry: IndexEntry | None = None


Held = LoadedStream[LiveGame, GameEvent]


class Referee(GameRuntime[LiveGame], CommandRuntime[LiveGame, GameEvent, Accepted]):
    service = "game"
    nothing_changed = NothingChanged()

    def __init__(self, nc: Connection, neighbours: Neighbours | None = None) -> None:
        super().__init__(nc, neighbours)
        self.nc = self.neighbours.game_connection = nc
        self.gateways = Gateways(nc)
        self.adapters = AdapterOutages()

    def fold(self, id: str, state: LiveGame | None, commit: Commit[GameEvent]) -> LiveGame:
        if state is None:
            return LiveGame(id, commit)
        deadline = state.game.deadline
        state.add(commit)
        same = state.game.deadline == deadline
        state.clock_reached = max(state.clock_reached, commit.time) if same else commit.time
        state.last_commit = commit.number
        for event in commit.events:
            if isinstance(event, DeadlineSet) and not event.grace:
                state.first_due = event.at
        return state

    def answer(
        self, state: LiveGame, number: int, events: Sequence[GameEvent], cause: Cause
    ) -> Accepted:
        return answer(state.game, number, events[0], cause)

    async def load(self, loaded: Held) -> None:
        entry = await self.load_indexed(loaded)
        if table := loaded.state:
            if entry and entry.published > len(table.history):
                # The log has lost events, and the ones that take their numbers are news.
                entry = None
            table.entry = entry
            self._set_alarm(table)
            # A crash may have come between a commit and the feed. Publishing the last one
            # again shows every reader how far the game has got.
            table.published = max(entry.published if entry else 0, table.last_commit - 1)

    def resume_sleeper(self, entry: IndexEntry) -> None:
        if entry.game in self.in_memory:
            self.tasks.start(self.visit(entry.game))
        elif self.alarms.when(entry.game) != entry.wake_at:
            self.alarms.set(entry.game, entry.wake_at, entry.updated)

    def reconnected(self) -> None:
        for loaded in self.in_memory.values():
            if (table := loaded.state) and (table.entry is None or table.entry.awake):
                # Another instance may have put it to sleep while this one was away.
                table.entry = None
                table.published = min(table.published, table.last_commit - 1)
                self.wake(loaded.id)

    def has_work(self, state: LiveGame) -> bool:
        return bool(
            self._feed_is_behind(state)
            or self.alarms.when(state.game.id) != state.game.deadline
            or self._index_is_behind(state)
            or self._unasked(state, now())
        )

    async def work(self, loaded: Held, state: LiveGame) -> None:
        game = state.game
        if events := self._unasked(state, time := now()):
            if isinstance(events[0], DeadlinePassed):
                # The gateway may have frozen since it was last asked.
                await self.gateways.ask()
                events = self._unasked(state, time := now())
            if events:
                await self.commit(loaded, events, time)
        elif self._feed_is_behind(state):
            await self._tell(state)
        elif self.alarms.when(game.id) != game.deadline:
            self._set_alarm(state)
        else:
            await self._write_entry(loaded, state, awake=game.phase != "ended")

    def is_held_up(self, state: LiveGame) -> bool:
        return needs_a_service(state.game) and now() - state.updated > OVERDUE

    def idle_limit(self, state: LiveGame) -> float:
        ended = state.game.phase == "ended"
        return min(_FINISHED_STAY_SECONDS, self.idle_seconds) if ended else self.idle_seconds

    async def rest(self, loaded: Held, state: LiveGame) -> bool:
        # A game that was deleted meanwhile must not get an index entry again.
        if await loaded.catch_up() or needs_a_service(state.game) or self.has_work(state):
            return False
        if state.entry is None or state.entry.awake:
            if state.game.phase != "ended":
                await self.log.take_snapshot(loaded.id, loaded.first_sequence)
            await self._write_entry(loaded, state, awake=False)
        return True

    async def commit(
        self, loaded: Held, events: Sequence[GameEvent], time: datetime, cause: Cause | None = None
    ) -> Commit[GameEvent]:
        """Append, together with whatever that makes due, and publish."""
        table, first = loaded.state, events[0]
        if table:
            after = table.foresee(first, time)
        else:
            assert isinstance(first, GameCreated)
            after = begin(loaded.id, first, time)
        after = evolve_all(after, events[1:], time)
        events = [*events, *self._due(after, table.first_due if table else None, time)]

        # After a crash, only the index can say that this game needs looking at, and by whom.
        entry = table.entry if table else None
        if entry is None or not entry.awake or not after.adapters.issubset(entry.adapters):
            start = loaded.first_sequence if table else self.followed_to + 1
            entry = entry_for(after, time, start, table.published if table else 0, awake=True)
            await self.index.put(entry)
            if table:
                table.entry = entry
        commit = await loaded.append(self.service, events, time, cause)
        assert loaded.state is not None
        loaded.state.entry = entry
        await self._tell(loaded.state)
        return commit

    def _set_alarm(self, table: LiveGame) -> None:
        if self.alarms.when(table.game.id) != table.game.deadline:
            self.alarms.set(table.game.id, table.game.deadline, table.clock_reached)

    def _unasked(self, table: LiveGame, time: datetime) -> list[GameEvent]:
        """What to write although no command has come."""
        game = table.game
        if game.deadline:
            if self.alarms.when(game.id) == game.deadline and (by := self.alarms.set_back(game.id)):
                return move_deadline(game, game.deadline - by)
            if time < game.deadline or self._since_outage(game, table.first_due, sure=True) is None:
                return []
        return self._due(game, table.first_due, time)

    def _due(self, game: Game, first_due: datetime | None, time: datetime) -> list[GameEvent]:
        overdue = game.deadline is not None and game.deadline <= time
        since = self._since_outage(game, first_due) if overdue else None
        return due(game, time, time - (since or timedelta()))

    def _since_outage(
        self, game: Game, first_due: datetime | None, sure: bool = False
    ) -> timedelta | None:
        """How long its players have been able to move, or None while they cannot."""
        gateways_back = self.gateways.back_since(needed=WEB in game.adapters)
        if gateways_back is None or not self.following:
            return None
        host_back = max(self.back_since, gateways_back)
        adapters_back = self.adapters.back_since(game, first_due, host_back, sure)
        if adapters_back is None:
            return None
        return timedelta(seconds=elapsed() - max(host_back, adapters_back))

    def _index_is_behind(self, table: LiveGame) -> bool:
        entry = table.entry
        if entry is None or not describes(entry, table.game):
            return True
        return table.game.phase == "ended" if entry.awake else entry.published < table.published

    def _more_is_coming(self, table: LiveGame) -> bool:
        # The index may say that a game is over only once its end has been published.
        if table.game.phase == "ended":
            return False
        loaded = self.in_memory.get(table.game.id)
        return needs_a_service(table.game) or (loaded is not None and loaded.users > 1)

    def _feed_is_behind(self, table: LiveGame) -> bool:
        behind = table.published < len(table.history)
        return behind and not (table.gathering and self._more_is_coming(table))

    async def _tell(self, table: LiveGame) -> None:
        """Commits that follow one another at once go out as one page."""
        if not self._more_is_coming(table):
            await self._publish(table)
        elif table.gathering is None:
            table.gathering = asyncio.get_running_loop().call_later(
                _GATHER_SECONDS, lambda: self.tasks.start(self._publish(table))
            )

    async def _publish(self, table: LiveGame) -> None:
        if table.gathering:
            table.gathering.cancel()
            table.gathering = None
        while table.published < len(table.history):
            table.published = await feed.publish(self.nc, self.neighbours, table, table.published)

    async def _write_entry(self, loaded: Held, table: LiveGame, awake: bool) -> None:
        entry = entry_for(table.game, table.updated, loaded.first_sequence, table.published, awake)
        await self.index.put(entry)
        table.entry = entry

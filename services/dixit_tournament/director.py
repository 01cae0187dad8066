"""Keeping tournaments: starting and ending rounds, and recording what the tables report."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta

from dixit_bus.clock import now
from dixit_bus.connection import Connection
from dixit_bus.runtime.commands import CommandRuntime
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.tournament_events import (
    ClockSetBack,
    EntrantAdded,
    NothingChanged,
    RoundSeated,
    SetupChanged,
    TableFinished,
    TableOpened,
    TournamentCreated,
    TournamentEvent,
)
from dixit_schemas.tournament_views import TournamentAccepted
from dixit_tournament.round_runner import RoundRunner, SharedByTables
from dixit_tournament.rules.fold import fold
from dixit_tournament.rules.rounds import due, is_due, set_time, wake_at
from dixit_tournament.rules.state import SeatedRound, Tournament
from dixit_tournament.store import Running, TournamentLog, is_watched

Held = LoadedStream[Tournament, TournamentEvent]

_REPORTS_A_COMMIT = 250


class Director(CommandRuntime[Tournament, TournamentEvent, TournamentAccepted]):
    service = "tournament"
    nothing_changed = NothingChanged()

    def __init__(self, nc: Connection, shared: SharedByTables) -> None:
        super().__init__(TournamentLog(nc))
        self.runners: dict[str, RoundRunner] = {}
        self._shared = shared
        self._running = Running(nc)
        # What the index is known to say, of the tournaments in memory.
        self._indexed: dict[str, bool] = {}

    def fold(
        self, id: str, state: Tournament | None, commit: Commit[TournamentEvent]
    ) -> Tournament:
        return fold(id, state, commit)

    def answer(
        self, state: Tournament, number: int, events: Sequence[TournamentEvent], cause: Cause
    ) -> TournamentAccepted:
        added = sum(isinstance(event, EntrantAdded) for event in events)
        return TournamentAccepted(state.id, number, added)

    async def resume(self) -> None:
        covers = self.follower.covers
        for id in [id for id in self.runners if not covers(id)]:
            self.runners.pop(id).close()
        self._indexed = {id: running for id, running in self._indexed.items() if covers(id)}
        for id in filter(covers, await self._running.ids()):
            self.tasks.start(self.visit(id))

    def has_work(self, state: Tournament) -> bool:
        runner = self.runners.get(state.id)
        return bool(
            self._runner_is_wrong(state)
            or (runner and (runner.reports or runner.directed != state.directed))
            or self._set_back(state)
            or is_due(state, now())
            or self.alarms.when(state.id) != wake_at(state)
            or self._index_is_behind(state)
        )

    async def work(self, loaded: Held, state: Tournament) -> None:
        id, runner = state.id, self.runners.get(state.id)
        if self._runner_is_wrong(state):
            if runner:
                self.runners.pop(id).close()
            if self._round_to_run(state):
                self.runners[id] = RoundRunner(
                    self._shared, state, lambda: self.wake(id), self.log.connection
                )
                self.tasks.start(self.runners[id].run())
        elif runner and runner.directed != state.directed:
            runner.direct()
        elif self.alarms.when(id) != wake_at(state):
            self.alarms.set(id, wake_at(state), loaded.updated)
        elif back := self._set_back(state):
            if not state.playing and set_time(state):
                # A set time is one by the wall clock, whatever that does.
                self.alarms.set(id, wake_at(state))
            else:
                await self.commit(loaded, [ClockSetBack(back.total_seconds())], now())
        elif is_due(state, time := now()):
            await self.commit(loaded, await asyncio.to_thread(due, state, time), now())
        elif runner and runner.reports:
            reports = runner.reports[:_REPORTS_A_COMMIT]
            if news := [report for report in reports if _is_news(state, report)]:
                await self.commit(loaded, news, now())
            del runner.reports[: len(reports)]
        elif self._index_is_behind(state):
            await self._index(id, is_watched(state))

    async def rest(self, loaded: Held, state: Tournament) -> bool:
        if state.playing:
            return False
        self._indexed.pop(state.id, None)
        return True

    async def commit(
        self,
        loaded: Held,
        events: Sequence[TournamentEvent],
        time: datetime,
        cause: Cause | None = None,
    ) -> Commit[TournamentEvent]:
        # After a crash, only the index can say that this tournament needs looking at.
        if any(map(_needs_watching, events)):
            await self._index(loaded.id, True)
        return await loaded.append(self.service, events, time, cause)

    def _set_back(self, t: Tournament) -> timedelta | None:
        return self.alarms.set_back(t.id) if self.alarms.when(t.id) == wake_at(t) else None

    def _runner_is_wrong(self, t: Tournament) -> bool:
        runner = self.runners.get(t.id)
        # NATS may have come back without the end of a game whose result is waiting here.
        if runner and runner.connection != self.log.connection:
            return True
        return (runner.round if runner else None) is not self._round_to_run(t)

    def _round_to_run(self, t: Tournament) -> SeatedRound | None:
        round = t.playing if self.follower.covers(t.id) else None
        return round if round and round.boxes < len(round.tables) else None

    def _index_is_behind(self, t: Tournament) -> bool:
        # Before the first round, another instance may have made the entry and be about to seat it.
        begun = bool(t.ended_at or is_watched(t))
        return begun and self._indexed.get(t.id) != is_watched(t)

    async def _index(self, id: str, running: bool) -> None:
        await self._running.set(id, running)
        self._indexed[id] = running


def _needs_watching(event: TournamentEvent) -> bool:
    if isinstance(event, TournamentCreated | SetupChanged):
        return bool(event.setup.starts)
    return isinstance(event, RoundSeated)


def _is_news(t: Tournament, report: TableOpened | TableFinished) -> bool:
    """Another instance may have recorded it, or an append whose answer was lost."""
    table = t.rounds[report.round - 1].tables[report.table - 1]
    return table.game is None if isinstance(report, TableOpened) else table.scores is None

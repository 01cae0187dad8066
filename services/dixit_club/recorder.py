"""Copying a tournament's results into its club's log."""

import asyncio
from contextlib import suppress

from cachetools import TTLCache

from dixit_bus import clock
from dixit_bus.connection import Connection
from dixit_bus.errors import Conflict, Unreadable
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.store.game_log import GameLog
from dixit_club.rules.guesses import guesses_in, guesses_kept, with_guesses
from dixit_club.rules.results import news
from dixit_club.rules.state import Evening
from dixit_club.runtime import ClubRuntime, Held
from dixit_schemas.club_events import ClubEvent, GameRecorded, ProgressRecorded
from dixit_schemas.tournament_events import TournamentEvent
from dixit_tournament.rules.fold import fold
from dixit_tournament.rules.state import Tournament
from dixit_tournament.store import TournamentLog

_EVENTS_A_COMMIT = 250

_Followed = LoadedStream[Tournament, TournamentEvent]


class Recorder:
    """Only the projector calls it, one tournament at a time."""

    def __init__(self, nc: Connection, clubs: ClubRuntime) -> None:
        self.tournaments = TournamentLog(nc)
        self._games = GameLog(nc)
        self._clubs = clubs
        self._followed: TTLCache[str, _Followed] = TTLCache(20, 300, timer=clock.elapsed)

    async def record(self, club: str, tournament: str) -> None:
        """Nothing happens if that is no longer one of the club's evenings."""
        async with self._clubs.open(club) as held:
            while True:
                await held.catch_up()
                if held.state is None or (evening := held.state.evenings.get(tournament)) is None:
                    return None
                with suppress(Conflict):
                    return await self._record(held, evening)

    async def _record(self, held: Held, evening: Evening) -> None:
        assert held.state is not None
        # After the club, so that what another instance has recorded is never newer than this.
        t = await self._read(evening.tournament)
        if t is None or t.created != evening.created:
            # It has been deleted, and the club keeps what it has.
            if evening.progress is None:
                await self._clubs.commit(held, [ProgressRecorded(evening.tournament)], clock.now())
            return
        events = await asyncio.to_thread(news, held.state, evening, t)
        for start in range(0, len(events), _EVENTS_A_COMMIT):
            some = events[start : start + _EVENTS_A_COMMIT]
            whole = [await self._completed(event, evening, t) for event in some]
            await self._clubs.commit(held, whole, clock.now())

    async def _read(self, id: str) -> Tournament | None:
        loaded = self._followed.get(id) or LoadedStream(id, self.tournaments, fold)
        await loaded.catch_up()
        if loaded.state and not loaded.state.ended_at:
            self._followed[id] = loaded
        else:
            self._followed.pop(id, None)
        return loaded.state

    async def _completed(self, event: ClubEvent, evening: Evening, t: Tournament) -> ClubEvent:
        if not (isinstance(event, GameRecorded) and event.game):
            return event
        with suppress(Unreadable):
            if commits := await self._games.read_quickly(event.game):
                played = (x for stored in commits for x in self._games.decode(stored).events)
                entrants = t.rounds[event.round - 1].tables[event.table - 1].entrants
                return with_guesses(event, guesses_in(played, entrants))
        # A score may be corrected long after the game was deleted.
        old = evening.games.get((event.round, event.table))
        return with_guesses(event, guesses_kept(old)) if old and old.game == event.game else event

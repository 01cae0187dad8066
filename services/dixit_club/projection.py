"""The projection of clubs: from tournaments to their clubs' logs, and from those to ratings.

Under a tournament's id it has an empty row for each club that counts it. Under a club's id it has
each evening's ratings.
"""

import asyncio
from contextlib import suppress
from typing import Any

import structlog

from dixit_bus.connection import Connection
from dixit_bus.errors import Unreadable
from dixit_bus.projection.projector import Projection
from dixit_bus.projection.rows import Rows
from dixit_bus.store.log import Log
from dixit_club.rankings import VERSION, Rankings
from dixit_club.recorder import Recorder
from dixit_club.runtime import ClubRuntime

# Ratings that take longer are finished meanwhile, so that other clubs need not wait.
_RATING_SECONDS = 0.5
_log = structlog.get_logger()


class ClubProjection(Projection):
    name = "clubs"
    version = VERSION

    def __init__(self, nc: Connection, clubs: ClubRuntime) -> None:
        self._rows = Rows(nc, self.name)
        self._clubs = clubs
        self._recorder = Recorder(nc, clubs)
        self.rankings = Rankings(self._rows, clubs.tasks)
        self.logs = clubs.log, self._recorder.tournaments

    def forget(self) -> None:
        self.rankings.forget()

    async def project(self, log: Log[Any], id: str) -> None:
        if log is self._clubs.log:
            await self._club_changed(id)
        else:
            for club in await self._rows.of(id):
                await self._record(club, id)

    async def _club_changed(self, id: str) -> None:
        if (club := await self._clubs.current(id)) is None:
            return
        linked = await self._rows.ids_with(id)
        for tournament, evening in list(club.evenings.items()):
            # The row first: from then on, no change to the tournament can be missed.
            if tournament not in linked:
                await self._rows.put(tournament, id)
            if evening.progress is None:
                await self._record(id, tournament)
        if self._clubs.follower.covers(id):
            with suppress(TimeoutError):
                await asyncio.wait_for(self.rankings.of(club), _RATING_SECONDS)

    async def _record(self, club: str, tournament: str) -> None:
        try:
            await self._recorder.record(club, tournament)
        except Unreadable as error:
            _log.error("results were not copied", club=club, tournament=tournament, why=str(error))

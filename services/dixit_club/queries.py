"""Answering requests for views and pages."""

import asyncio
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from dixit_bus.connection import Connection
from dixit_bus.projection.projector import Projector
from dixit_bus.runtime.service import Handler
from dixit_club.ranking.ranking import Ranking
from dixit_club.rankings import Rankings
from dixit_club.rules.privacy import is_organiser, link_token, may_read
from dixit_club.rules.refusals import NO_LINK
from dixit_club.rules.state import Club
from dixit_club.runtime import ClubRuntime
from dixit_club.views import VIEWS
from dixit_club.views.reading import Reading
from dixit_schemas.club_commands import AboutClub, ClubQuery
from dixit_schemas.club_views import NO_SUCH_CLUB
from dixit_schemas.ids import GAME_ID
from dixit_schemas.replies import Refused, try_again
from dixit_tournament.command_handler import identify
from dixit_tournament.store import links_secret

_QUICK_SECONDS = 0.05
_PATIENT_SECONDS = 6
_COMPUTING = try_again("The club's ratings are being computed.")


class Reader:
    def __init__(
        self, nc: Connection, clubs: ClubRuntime, projector: Projector, rankings: Rankings
    ) -> None:
        self._nc = nc
        self._clubs = clubs
        self._projector = projector
        self._rankings = rankings

    def handler(self, what: AboutClub) -> Handler[ClubQuery]:
        async def handle(adapter: str, id: str, query: ClubQuery) -> Struct:
            if isinstance(caller := identify(adapter, query.token), Refused):
                return caller
            if (club := await self._clubs.current(id) if GAME_ID.fullmatch(id) else None) is None:
                return NO_SUCH_CLUB
            if not may_read(club, caller):
                return NO_LINK
            ranking, fresh = await self._ranking(club, query.quick)
            if ranking is None or not (fresh or query.quick):
                return _COMPUTING
            link = None
            if is_organiser(club, caller):
                link = link_token(await links_secret(self._nc), club.secret, club.links)
            answer = VIEWS[what](Reading(club, ranking, query, link))
            if isinstance(answer, Refused):
                return answer
            return replace(answer, number=ranking.number, updating=not fresh)

        return handle

    async def _ranking(self, club: Club, quick: bool) -> tuple[Ranking | None, bool]:
        """The newest that can be had in time, and whether it lacks nothing."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_QUICK_SECONDS if quick else _PATIENT_SECONDS):
                await self._projector.caught_up()
                # Another instance may have recorded the results.
                if await asyncio.shield(self._clubs.current(club.id)) is club:
                    return await self._rankings.of(club), True
        if quick and club not in self._rankings.latest:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._rankings.of(club), _PATIENT_SECONDS)
        return self._rankings.latest.get(club), False

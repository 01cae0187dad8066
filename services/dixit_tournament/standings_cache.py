"""Standings for readers. Thousands of entrants take seconds to rank, so the result is kept."""

import asyncio
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from cachetools import TTLCache
from msgspec.structs import replace

from dixit_bus.clock import elapsed
from dixit_schemas.tournament_results import EntrantId, Standing
from dixit_schemas.tournament_setup import MOST_ENTRANTS
from dixit_text.names import alphabetical
from dixit_tournament.rules.rounds import results_of, scheme_of
from dixit_tournament.rules.standings import Standings, compute_standings
from dixit_tournament.rules.state import Tournament
from dixit_tournament.rules.views import named

# While results pour in, ranking gets a fifth of the service's time at most.
_REST_FOR_EACH_SECOND = 4

collated = lru_cache(2 * MOST_ENTRANTS)(alphabetical)


@dataclass(frozen=True)
class Ranking:
    """As of event `number`."""

    number: int
    standings: Standings
    of: dict[EntrantId, Standing]
    fresh_until: float

    @property
    def champion(self) -> Standing | None:
        return self.of.get(self.standings.champion or "")


_Kept = tuple[Tournament, asyncio.Task[Ranking]]


class Rankings:
    def __init__(self) -> None:
        self._kept: TTLCache[str, _Kept] = TTLCache(200, ttl=300, timer=elapsed)

    async def of(self, t: Tournament, at_least: int | None) -> Ranking:
        """One that shows that event, or every event, and is otherwise as fresh as is cheap."""
        needed = t.scored if at_least is None or t.ended_at else min(at_least, t.scored)
        while True:
            kept = self._kept.get(t.secret)
            # A tournament that was read afresh may have gone back, and reuse event numbers.
            if kept is None or kept[0] is not t:
                kept = self._kept[t.secret] = t, asyncio.create_task(_rank(t))
            task = kept[1]
            waited = not task.done()
            ranking = await asyncio.shield(task)
            fresh = waited or ranking.number >= t.scored or elapsed() < ranking.fresh_until
            if ranking.number >= needed and fresh:
                return ranking
            if self._kept.get(t.secret) is kept:
                del self._kept[t.secret]


async def _rank(t: Tournament) -> Ranking:
    began, number = elapsed(), t.number
    standings = await asyncio.to_thread(compute_standings, results_of(t), scheme_of(t), seed=t.seed)
    # Sign-ups may have been cleared meanwhile.
    listed = [named(t, row) for row in standings.rows if row.entrant in t.entrants]
    if t.version > 1:
        listed = await asyncio.to_thread(_equals_by_name, listed)
    rows = {row.entrant: row for row in listed}
    now = elapsed()
    standings = replace(standings, rows=tuple(rows.values()))
    return Ranking(number, standings, rows, now + _REST_FOR_EACH_SECOND * (now - began))


def _equals_by_name(rows: list[Standing]) -> list[Standing]:
    """The lot orders equals for seating, but a reader looks for a name."""
    listed = []
    for _, group in groupby(rows, lambda row: (row.rank, row.points, row.out == "disqualified")):
        equals = list(group)
        listed += sorted(equals, key=lambda row: collated(row.name)) if equals[1:] else equals
    return listed

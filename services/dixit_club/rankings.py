"""Keeping each club's ratings and seasons up with its log.

An evening's ratings are kept as a row of the projection, with the chain of evenings that they were
made from. So only what follows a change is rated again, and an outdated row is never believed.
"""

import asyncio
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from weakref import WeakKeyDictionary, WeakSet

from msgspec import DecodeError, Struct, json

from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.projection.rows import Rows
from dixit_bus.runtime.tasks import Tasks
from dixit_club.ranking.evenings import Played, played
from dixit_club.ranking.ranking import Ranking
from dixit_club.ranking.ratings import Rating, rate
from dixit_club.rules.state import Club

VERSION = f"1, openskill {version('openskill')}"


class _Row(Struct):
    chain: str
    ratings: dict[str, list[Rating]]


class Rankings:
    """A ranking leaves memory with its club."""

    def __init__(self, rows: Rows, tasks: Tasks) -> None:
        self.latest = WeakKeyDictionary[Club, Ranking]()
        self._trusted = WeakSet[Ranking]()
        self._building: dict[Club, asyncio.Task[None]] = {}
        self._rows = rows
        self._tasks = tasks

    def forget(self) -> None:
        """Until the new ones are ready, the old ones can still be shown."""
        self._trusted = WeakSet()

    async def of(self, club: Club) -> Ranking:
        """One that shows all that the club has now."""
        needed = club.number
        while (ranking := self._reusable(club)) is None or ranking.number < needed:
            if club not in self._building:
                self._building[club] = self._tasks.start(self._build(club))
            await asyncio.shield(self._building[club])
        return ranking

    def _reusable(self, club: Club) -> Ranking | None:
        ranking = self.latest.get(club)
        return ranking if ranking in self._trusted else None

    async def _build(self, club: Club) -> None:
        try:
            await self._rank(club, self._reusable(club), self._trusted)
        finally:
            del self._building[club]

    async def _rank(self, club: Club, old: Ranking | None, trusted: WeakSet[Ranking]) -> None:
        rows = {} if old else await self._rows.of(club.id)
        known = old.evenings if old else {}
        ranking, rated = Ranking(club.number, VERSION), []
        for evening in sorted(club.evenings.values(), key=lambda x: (x.time, x.tournament)):
            result = known.get(evening.tournament)
            if result is None or result.stamp != evening.stamp:
                result = played(club, evening)
            if result.chain != (chain := ranking.chain_with(result)):
                ratings = _stored(rows.get(result.tournament), chain) if result.games else {}
                if ratings is None:
                    games = map(result.scores, result.games)
                    ratings = await asyncio.to_thread(rate, ranking.ratings, games)
                    rated.append(result.tournament)
                result = replace(result, chain=chain, ratings=ratings)
            ranking.add(result)
            await asyncio.sleep(0)
        # The page that everyone opens first.
        await asyncio.to_thread(ranking.season, club.seasons[-1])
        self.latest[club] = ranking
        trusted.add(ranking)
        gone = (rows.keys() | known.keys()) - ranking.evenings.keys()
        self._tasks.start(self._save(club.id, [ranking.evenings[id] for id in rated], gone))

    async def _save(self, club: str, rated: list[Played], gone: set[str]) -> None:
        """A row that is missing costs only time."""
        with suppress(Unavailable, Unreadable):
            for evening in rated:
                if self._rows.fits(data := json.encode(_Row(evening.chain, evening.ratings))):
                    await self._rows.put(club, evening.tournament, data)
            for tournament in gone:
                await self._rows.remove(club, tournament)


def _stored(data: bytes | None, chain: str) -> dict[str, list[Rating]] | None:
    with suppress(DecodeError):
        if data and (row := json.decode(data, type=_Row)).chain == chain:
            return row.ratings
    return None

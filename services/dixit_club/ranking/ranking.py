"""A club's ratings and seasons as of one moment, built up evening by evening."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from dixit_club.ranking.evenings import Played
from dixit_club.ranking.ratings import GAMES_FOR_A_RANK, Rating, shown
from dixit_club.ranking.seasons import Total, season_table
from dixit_schemas.club_events import MemberId
from dixit_schemas.club_views import Season


@dataclass(eq=False)
class Ranking:
    """As of the club's event `number`. `evenings` are in the order in which they began."""

    number: int
    chain: str
    evenings: dict[str, Played] = field(default_factory=dict)
    ratings: dict[MemberId, Rating] = field(default_factory=dict)
    games: Counter[MemberId] = field(default_factory=Counter)
    _seasons: dict[Season, list[Total]] = field(default_factory=dict)

    def chain_with(self, evening: Played) -> str:
        if not evening.games:
            return self.chain
        linked = f"{self.chain} {evening.tournament} {evening.stamp}"
        return hashlib.sha256(linked.encode()).hexdigest()[:16]

    def add(self, evening: Played) -> None:
        self.evenings[evening.tournament], self.chain = evening, evening.chain
        for member, path in evening.ratings.items():
            self.ratings[member] = path[-1]
            self.games[member] += len(path) - 1

    @cached_property
    def ranks(self) -> dict[MemberId, int]:
        """Of those with enough games. Equal ratings, as they are shown, share a rank."""
        enough = (id for id, games in self.games.items() if games >= GAMES_FOR_A_RANK)
        ratings = {id: shown(self.ratings[id])[0] for id in enough}
        first: dict[int, int] = {}
        for place, rating in enumerate(sorted(ratings.values(), reverse=True), 1):
            first.setdefault(rating, place)
        return {id: first[rating] for id, rating in ratings.items()}

    def evenings_of(self, season: int | None) -> list[Played]:
        return [x for x in self.evenings.values() if season in (None, x.season)]

    def season(self, season: Season) -> list[Total]:
        if season not in self._seasons:
            self._seasons[season] = season_table(self.evenings_of(season.season), season.best)
        return self._seasons[season]

"""A season ranks each member's best results."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from dixit_club.ranking.evenings import Played
from dixit_schemas.club_events import MemberId

_FINE = 10**15


class Total(NamedTuple):
    rank: int
    member: MemberId
    points: float


def points(*results: tuple[int, int]) -> float:
    """For each place among so many players: 100 for the winner, and then equal steps down.

    Only the sum is rounded, so that two thirds and a third tie with one whole.
    """
    # Fractions would take a tenth of a second for a large club.
    fine = sum(-(-_FINE * (players - place + 1) // players) for place, players in results)
    return (10_000 * fine + _FINE // 2) // _FINE / 100


def best_of(results: Iterable[tuple[int, int]], best: int) -> list[int]:
    """Which of the results count, by their index."""
    behind = [(place - 1) / players for place, players in results]
    return sorted(range(len(behind)), key=behind.__getitem__)[:best]


def season_table(evenings: Iterable[Played], best: int) -> list[Total]:
    """Best first. Equal totals share a rank."""
    results = defaultdict[MemberId, list[tuple[int, int]]](list)
    for evening in evenings:
        for member, place in evening.places.items():
            results[member].append((place, len(evening.places)))
    totals = {id: points(*(own[n] for n in best_of(own, best))) for id, own in results.items()}
    table: list[Total] = []
    for place, member in enumerate(sorted(totals, key=lambda id: -totals[id]), 1):
        tied = table and table[-1].points == totals[member]
        table.append(Total(table[-1].rank if tied else place, member, totals[member]))
    return table

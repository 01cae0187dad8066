"""A season ranks each member's best results. Points are whole hundredths, so that ties are ties."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from dixit_club.ranking.evenings import Played
from dixit_schemas.club_events import MemberId


class Total(NamedTuple):
    rank: int
    member: MemberId
    hundredths: int


def hundredths(place: int, players: int) -> int:
    """The winner gets 100 points, and each place after that an equal step less, down to 100/n."""
    return (20_000 * (players - place + 1) + players) // (2 * players)


def season_table(evenings: Iterable[Played], best: int) -> list[Total]:
    """Best first. Equal totals share a rank."""
    results = defaultdict[MemberId, list[int]](list)
    for evening in evenings:
        for member, place in evening.places.items():
            results[member].append(hundredths(place, len(evening.places)))
    totals = {member: sum(sorted(earned)[-best:]) for member, earned in results.items()}
    table: list[Total] = []
    for place, member in enumerate(sorted(totals, key=lambda id: -totals[id]), 1):
        tied = table and table[-1].hundredths == totals[member]
        table.append(Total(table[-1].rank if tied else place, member, totals[member]))
    return table

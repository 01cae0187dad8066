"""Who has shared a table, and how often."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations

from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.seating.tables import Round


def repeat_meetings(rounds: Iterable[Round]) -> dict[tuple[EntrantId, EntrantId], int]:
    """The pairs that meet more than once, each with its number of meetings."""
    met = Counter(
        pair
        for round_ in rounds
        for table in round_.tables
        for pair in combinations(sorted(table), 2)
    )
    return {pair: times for pair, times in met.items() if times > 1}

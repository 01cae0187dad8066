"""A draw after people have come or gone. The others may be in their seats already."""

from collections.abc import Iterable

from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.seating.tables import Round, TableSizes


def mended(drawn: Round, present: Iterable[EntrantId], sizes: TableSizes) -> Round | None:
    """With as few moved as even tables allow. None if it takes other tables, or a bye."""
    waiting = dict.fromkeys(present)
    tables, split = [list(x) for x in drawn.among(waiting).tables], sizes.split(len(waiting))
    if len(split) != len(tables) or sum(split) < len(waiting):
        return None
    fullest_first = list(zip(sorted(tables, key=len, reverse=True), split, strict=True))
    for table, size in fullest_first:
        del table[size:]
        for entrant in table:
            del waiting[entrant]
    for table, size in fullest_first:
        table += [waiting.popitem()[0] for _ in range(size - len(table))]
    return Round(tuple(map(tuple, tables)))

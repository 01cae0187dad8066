"""Semi-finals and the final. Both take those present in the order of the standings."""

from collections.abc import Iterable, Sequence

from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.errors import TournamentError
from dixit_tournament.seating._fairness import distinct
from dixit_tournament.seating.chance import by_lot
from dixit_tournament.seating.tables import Round, TableSizes


def seat_final(ranked: Iterable[EntrantId], sizes: TableSizes) -> Round:
    """One table of the preferred size, or of all who are left. The best tells first."""
    return _snake(distinct(ranked), sizes, 1)


def seat_semifinals(ranked: Iterable[EntrantId], sizes: TableSizes, *, tables: int = 2) -> Round:
    """Equal tables, seeded to and fro: 1, 4, 5, 8 at one and 2, 3, 6, 7 at the other."""
    if not 2 <= tables <= sizes.preferred:
        raise TournamentError(
            f"Semi-finals have 2 to {sizes.preferred} tables, so that every winner goes on."
        )
    return _snake(distinct(ranked), sizes, tables)


def _snake(ranked: list[EntrantId], sizes: TableSizes, tables: int) -> Round:
    size = min(sizes.preferred, len(ranked) // tables)
    if size < sizes.smallest:
        raise TournamentError(
            f"This round needs at least {tables * sizes.smallest} entrants, not {len(ranked)}.",
            "too_few_players",
            least=tables * sizes.smallest,
            present=len(ranked),
        )
    return Round(
        tuple(
            tuple(ranked[row * tables + (tables - 1 - t if row % 2 else t)] for row in range(size))
            for t in range(tables)
        )
    )


def spread(round: Round, seeds: Sequence[EntrantId], seed: str) -> Round:
    """The same people at tables of the same sizes, with the seeds dealt to and fro."""
    rank = {entrant: number for number, entrant in enumerate(seeds)}
    seated = by_lot((entrant for table in round.tables for entrant in table), seed, "unseeded")
    queue = iter(sorted(seated, key=lambda entrant: rank.get(entrant, len(rank))))
    tables: list[list[EntrantId]] = [[] for _ in round.tables]
    for row in range(max(map(len, round.tables))):
        for t in range(len(tables))[:: -1 if row % 2 else 1]:
            if row < len(round.tables[t]):
                tables[t].append(next(queue))
    return Round(tuple(tuple(by_lot(table, seed, "seats 1")) for table in tables), round.byes)

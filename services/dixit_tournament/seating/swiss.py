"""Swiss: neighbours in the standings share a table, unless they have met."""

from collections.abc import Iterable, Sequence
from itertools import islice, product

from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.seating._fairness import (
    SeatOrder,
    byes_so_far,
    distinct,
    next_byes,
    past_tables,
)
from dixit_tournament.seating._search import Search, Tables
from dixit_tournament.seating.chance import by_lot
from dixit_tournament.seating.tables import Round, TableSizes

_WORK = 200_000
_WORK_PER_ENTRANT = 400
_TIDYING_PASSES = 4
_ANNEAL_UP_TO = 40
_REPEAT = 10
_COOLING = (*range(18, 0, -1), 0, 0)
_TRIES_PER_TABLE = 400
_MOST_TRIES = 6_000


def seat_swiss(
    ranked: Iterable[EntrantId], past: Sequence[Round], sizes: TableSizes, *, seed: str
) -> Round:
    """The round after `past` for those present, best first. The first round is drawn by lot."""
    players = distinct(ranked) if past else by_lot(distinct(ranked), seed, "swiss")
    split = sizes.split(len(players))
    everyone = range(len(players))
    byes = next_byes(everyone[::-1], byes_so_far(players, past), len(players) - sum(split))
    seated = (player for player in everyone if player not in byes)
    by_standing = [list(islice(seated, size)) for size in split]
    search = _SwissSearch(len(players), by_standing, past_tables(players, past), len(past) + 4)
    search.run(_WORK + _WORK_PER_ENTRANT * len(players))
    search.tidy()
    if len(split) <= _ANNEAL_UP_TO:
        search.anneal()
    return SeatOrder(past, seed).seat(players, sorted(search.rounds[0], key=min), byes)


class _SwissSearch(Search):
    """Avoids repeats first, and then keeps everyone near the table that their standing earns."""

    def __init__(self, players: int, by_standing: Tables, past: Tables, reach: int) -> None:
        super().__init__(players, [by_standing], past)
        self._earned = {player: t for t, table in enumerate(by_standing) for player in table}
        self._reach = reach

    def tidy(self) -> None:
        """Undo the detours of the search: make each swap that is nearer and no worse."""
        tables = self.rounds[0]
        for _, t in product(range(_TIDYING_PASSES), range(len(tables))):
            for seat in range(len(tables[t])):
                if self._earned[tables[t][seat]] != t:
                    self._move_nearer(tables, t, seat)

    def _move_nearer(self, tables: Tables, t: int, seat: int) -> None:
        for u in self._in_view(len(tables), t):
            for other in range(len(tables[u])):
                swap = (tables[t], seat, tables[u], other)
                if self._drift(tables, t, seat, u, other) < 0 and self._change(*swap) <= 0:
                    self._swap(*swap)
                    return

    def anneal(self) -> None:
        """Where most have met, a nearer seating lies beyond some repeats. Never ends worse."""
        tables = self.rounds[0]
        drift, best = 0, (self.cost, 0)
        since_best: list[tuple[list[int], int, list[int], int]] = []
        for heat in _COOLING:
            astray = [
                t
                for t, table in enumerate(tables)
                if any(self._earned[p] != t or self._repeats(p, table) for p in table)
            ]
            for _ in range(min(_TRIES_PER_TABLE * len(astray), _MOST_TRIES)):
                t = astray[self._dice.below(len(astray))]
                near = self._in_view(len(tables), t)
                u = near[self._dice.below(len(near))]
                seat, other = self._dice.below(len(tables[t])), self._dice.below(len(tables[u]))
                further = self._drift(tables, t, seat, u, other)
                allowed = self._dice.below(heat + 1) * self._dice.below(4) // 3
                if u == t or further > allowed + _REPEAT * min(self.cost, 2):
                    continue
                swap = (tables[t], seat, tables[u], other)
                if further + _REPEAT * self._change(*swap) <= allowed:
                    self._swap(*swap)
                    since_best.append(swap)
                    drift += further
                    if (self.cost, drift) < best:
                        best = (self.cost, drift)
                        since_best.clear()
        for swap in reversed(since_best):
            self._swap(*swap)

    def _change(self, table: list[int], seat: int, target: list[int], other: int) -> int:
        a, b = table[seat], target[other]
        arriving = sum(self._met[a][p] for p in target) + sum(self._met[b][p] for p in table)
        return arriving - 2 * self._met[a][b] - self._repeats(a, table) - self._repeats(b, target)

    def _drift(self, tables: Tables, t: int, seat: int, u: int, other: int) -> int:
        """Half of what a swap adds to the squared distances from the earned tables."""
        return (u - t) * (self._earned[tables[u][other]] - self._earned[tables[t][seat]])

    def _in_view(self, tables: int, t: int) -> range:
        return range(max(0, t - self._reach), min(tables, t + self._reach + 1))

    def _preference(self, tables: Tables, t: int, seat: int, u: int, other: int) -> int:
        return 4 * self._drift(tables, t, seat, u, other) + self._dice.below(6)

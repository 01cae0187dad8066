"""Rounds without a repeat meeting, built from transversal designs.

The players stand in columns, one column for each seat, and a table takes one from each column.
Every round shifts each column by some amount. Nobody meets twice as long as no two columns are
ever shifted by the same difference twice: the shifts form a difference matrix.
"""

from functools import cache

from dixit_tournament.seating._rings import Ring
from dixit_tournament.seating._search import Tables
from dixit_tournament.seating.chance import Dice

_SHIFT_STEPS = 60_000


def transversal_rounds(tables: int, size: int, wanted: int) -> list[Tables]:
    """Up to `wanted` rounds for players 0..tables*size-1, and at least one."""
    ring = Ring(tables)
    rounds = [
        [
            [column * tables + ring.add(table, shift) for column, shift in enumerate(shifts)]
            for table in range(tables)
        ]
        for shifts in _shifts(ring, size, wanted)
    ]
    if len(rounds) < wanted and tables % size == 0:
        # Those in one column have not met yet, so each column is a smaller event of its own.
        rounds += [
            [[column * tables + p for p in table] for column in range(size) for table in inner]
            for inner in transversal_rounds(tables // size, size, wanted - len(rounds))
        ]
    return rounds


def _shifts(ring: Ring, columns: int, wanted: int) -> list[list[int]]:
    if columns > ring.order:
        return [[0] * columns]
    wanted = min(wanted, ring.order)
    if min(columns, wanted) <= ring.units:
        return [[ring.multiply(row, column) for column in range(columns)] for row in range(wanted)]
    multiplied = _shifts(ring, columns, ring.units)
    return max(multiplied, _ShiftSearch(ring, columns).run(wanted), key=len)


class _ShiftSearch:
    """Adds rows by backtracking, and drops a random one when no further row fits."""

    def __init__(self, ring: Ring, columns: int) -> None:
        self._order, self._columns = ring.order, columns
        self._add = cache(ring.add)
        self._dice = Dice("shifts")
        self._steps = _SHIFT_STEPS
        self._rows = [[0] * columns]
        minus_one = next(a for a in range(ring.order) if ring.add(a, 1) == 0)
        self._minus = [ring.multiply(a, minus_one) for a in range(ring.order)]

    def run(self, wanted: int) -> list[list[int]]:
        best = list(self._rows)
        while len(best) < wanted and self._steps > 0:
            if row := self._complete([0]):
                self._rows.append(row)
                best = max(best, list(self._rows), key=len)
            else:
                self._rows = self._dice.shuffled(self._rows)[2:]
        return best

    def _complete(self, row: list[int]) -> list[int] | None:
        column = len(row)
        if column == self._columns:
            return row
        self._steps -= column
        add, minus = self._add, self._minus
        taken = {
            add(shift, add(earlier[column], minus[earlier[other]]))
            for earlier in self._rows
            for other, shift in enumerate(row)
        }
        start = self._dice.below(self._order)
        for offset in range(self._order):
            shift = (start + offset) % self._order
            if shift not in taken and self._steps > 0 and (done := self._complete([*row, shift])):
                return done
        return None

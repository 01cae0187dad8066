"""Local search: swap players between the tables of a round until nobody meets twice.

Players are numbers here. Work is counted in swaps looked at, never in time, and all arithmetic
is on integers, so a search ends on the same seating everywhere.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeAlias

from dixit_tournament.seating.chance import Dice

Tables: TypeAlias = list[list[int]]

_TABLES_IN_VIEW = 24
_TABU_STEPS = 3
_UPHILL_ODDS = 12


class Search:
    """`cost` counts a pair's second meeting as 1, its third as 2 more, and so on.

    That spreads the repeats that cannot be avoided over many pairs. With `symmetries`
    (permutations that form a group), each round also stands for its images under them.
    """

    def __init__(
        self,
        players: int,
        rounds: Sequence[Tables],
        past: Iterable[Sequence[int]] = (),
        symmetries: Sequence[Sequence[int]] = (),
    ) -> None:
        self.rounds = [[list(table) for table in tables] for tables in rounds]
        self.cost = 0
        self._dice = Dice("search")
        self._symmetries = symmetries or [range(players)]
        self._met: list[defaultdict[int, int]] = [defaultdict(int) for _ in range(players)]
        for table in past:
            for a, b in combinations(table, 2):
                self._met[a][b] += 1
                self._met[b][a] += 1
        for tables in self.rounds:
            for table in tables:
                for seat, player in enumerate(table):
                    self._meet(player, table[:seat], 1)

    def run(self, work: int, floor: int = 0) -> "Search":
        """Search until the cost is down to `floor` or the work is done; keep the best seating."""
        best, step = self.cost, 0
        since_best: list[tuple[list[int], int, list[int], int]] = []
        rests_until: dict[tuple[int, int], int] = {}
        while best > floor and work > 0:
            repeaters = [
                (r, t, seat)
                for r, tables in enumerate(self.rounds)
                for t, table in enumerate(tables)
                for seat, player in enumerate(table)
                if self._repeats(player, table)
            ]
            work -= sum(len(table) for tables in self.rounds for table in tables) // 2
            for r, t, seat in self._dice.shuffled(repeaters):
                tables = self.rounds[r]
                table = tables[t]
                if not self._repeats(table[seat], table):
                    continue
                step += 1
                options = [
                    (change, self._preference(tables, t, seat, u, other), u, other)
                    for change, u, other in self._best_swaps(r, t, seat, rests_until, step)
                ]
                work -= len(table) * min(len(tables), _TABLES_IN_VIEW)
                if options:
                    change, _, u, other = min(options)
                    if change <= 0 or not self._dice.below(_UPHILL_ODDS ** min(change, 4)):
                        rests_until[r, table[seat]] = step + _TABU_STEPS
                        since_best.append((table, seat, tables[u], other))
                        self._swap(table, seat, tables[u], other)
                if self.cost < best:
                    best = self.cost
                    since_best.clear()
                if best <= floor or work <= 0:
                    break
        for swap in reversed(since_best):
            self._swap(*swap)
        return self

    def _best_swaps(
        self, r: int, t: int, seat: int, rests_until: dict[tuple[int, int], int], step: int
    ) -> list[tuple[int, int, int]]:
        tables, met = self.rounds[r], self._met
        table = tables[t]
        mover = met[table[seat]].__getitem__
        staying = table[:seat] + table[seat + 1 :]
        relief = sum(map(mover, staying)) - len(staying)
        best: list[tuple[int, int, int]] = []
        for u in self._in_view(len(tables), t):
            if u == t:
                continue
            target = tables[u]
            base = sum(map(mover, target)) - relief + len(target) - 1
            for other, player in enumerate(target):
                row = met[player].__getitem__
                change = base - mover(player) + sum(map(row, staying)) - sum(map(row, target))
                if (best and change > best[0][0]) or rests_until.get((r, player), 0) >= step:
                    continue
                if best and change < best[0][0]:
                    best.clear()
                best.append((change, u, other))
        return best

    def _in_view(self, tables: int, t: int) -> range:
        if tables <= _TABLES_IN_VIEW:
            return range(tables)
        start = self._dice.below(tables - _TABLES_IN_VIEW + 1)
        return range(start, start + _TABLES_IN_VIEW)

    def _preference(self, tables: Tables, t: int, seat: int, u: int, other: int) -> int:
        """Of equally good swaps, the one with the lowest preference is made."""
        return self._dice.below(1024)

    def _repeats(self, player: int, table: list[int]) -> int:
        return sum(map(self._met[player].__getitem__, table)) - len(table) + 1

    def _swap(self, table: list[int], seat: int, target: list[int], other: int) -> None:
        for at, place, arriving in ((table, seat, target[other]), (target, other, table[seat])):
            staying = at[:place] + at[place + 1 :]
            self._meet(at[place], staying, -1)
            self._meet(arriving, staying, 1)
            at[place] = arriving

    def _meet(self, player: int, others: list[int], times: int) -> None:
        for image in self._symmetries:
            a = image[player]
            row = self._met[a]
            for other in others:
                b = image[other]
                self.cost += row[b] if times > 0 else 1 - row[b]
                row[b] = self._met[b][a] = row[b] + times


def refit(draft: Iterable[Iterable[int]], seated: Sequence[int], sizes: Sequence[int]) -> Tables:
    """Tables of these sizes for the `seated`, as close to the draft as is easily done."""
    waiting = dict.fromkeys(seated)
    kept = sorted(([p for p in table if p in waiting] for table in draft), key=len, reverse=True)
    kept += [[] for _ in range(len(sizes) - len(kept))]
    tables = [table[:size] for table, size in zip(kept, sizes, strict=False)]
    for table in tables:
        for player in table:
            del waiting[player]
    for table, size in zip(tables, sizes, strict=True):
        table += [waiting.popitem()[0] for _ in range(size - len(table))]
    return tables

"""Local search that parts the members of groups, and then those who have met.

Where each player is in one group at most and nobody is fixed, some swap always helps until every
group is spread as evenly as the tables allow. So then the search cannot miss a seating that exists.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations

from dixit_tournament.seating._search import Tables
from dixit_tournament.seating.chance import Dice

# One pair of a group outweighs every repeat that a swap can save.
_CLASH = 10_000
_TABLES_IN_VIEW = 12
_WORK = 40_000
_WORK_PER_PLAYER = 30
_IDLE_PASSES = 60


class Parting:
    """Changes `tables` in place. Work is counted in steps, so it ends alike anywhere."""

    def __init__(
        self,
        tables: Tables,
        groups: Sequence[Sequence[str]],
        fixed: Container[int],
        past: Iterable[Sequence[int]],
    ) -> None:
        self._tables, self._groups, self._fixed = tables, groups, fixed
        self._counts = [Counter(g for p in table for g in groups[p]) for table in tables]
        members = Counter(group for own in groups for group in own)
        self._fewest_together = {group: -(-n // len(tables)) for group, n in members.items()}
        self._met: list[dict[int, int]] = [{} for _ in groups]
        for table in past:
            for a, b in combinations(table, 2):
                self._met[a][b] = self._met[b][a] = self._met[a].get(b, 0) + 1
        self._dice = Dice("parting")
        self._work = _WORK + _WORK_PER_PLAYER * len(groups)

    def run(self) -> None:
        budget = self._work
        self._part()
        self._work, idle = budget, 0
        while self._work > 0 and idle < _IDLE_PASSES and (troubled := list(self._troubled())):
            gains = [
                self._move(t, seat, self._near(t), 0) for t, seat in troubled if self._work > 0
            ]
            idle = 0 if any(gains) else idle + 1
            self._work -= len(self._groups) // 2
        self._work = budget
        self._part()

    def _part(self) -> None:
        """Every swap here leaves fewer pairs of a group together, so it ends."""
        moved, is_simple = True, all(len(own) < 2 for own in self._groups)
        while moved:
            moved = False
            # For each group, a number of its members that no table has fewer than.
            fewest: Counter[str] = Counter()
            for t, seat in list(self._movable()):
                if self._work <= 0 and not is_simple:
                    return
                for group in self._groups[self._tables[t][seat]]:
                    if (most := self._counts[t][group] - 2) < fewest[group]:
                        continue
                    if emptier := self._near(t, group, most):
                        moved |= self._move(t, seat, emptier, -_CLASH // 2)
                        break
                    fewest[group] = most + 1

    def _movable(self) -> Iterator[tuple[int, int]]:
        for t, table in enumerate(self._tables):
            yield from ((t, seat) for seat, player in enumerate(table) if player not in self._fixed)

    def _troubled(self) -> Iterator[tuple[int, int]]:
        """Those who have met someone at their table, or sit with more of a group than they must."""
        for t, seat in self._movable():
            player, counts = self._tables[t][seat], self._counts[t]
            crowded = any(counts[g] > self._fewest_together[g] for g in self._groups[player])
            if crowded or not self._met[player].keys().isdisjoint(self._tables[t]):
                yield t, seat

    def _near(self, t: int, group: str = "", most: int = 0) -> list[int]:
        """The nearest tables with at most so many of the group: Swiss tables are in order."""
        found: list[int] = []
        for distance in range(1, len(self._tables)):
            self._work -= 1
            for u in (t - distance, t + distance):
                if 0 <= u < len(self._tables) and self._counts[u].get(group, 0) <= most:
                    found.append(u)
            if len(found) >= _TABLES_IN_VIEW:
                break
        return found

    def _move(self, t: int, seat: int, targets: Iterable[int], worst: int) -> bool:
        """Make the best swap, if it changes the cost by at most `worst`. True if the cost fell."""
        player = self._tables[t][seat]
        now = self._cost(player, t, player)
        options = []
        for u in targets if now else ():
            self._work -= len(self._tables[u])
            for place, other in enumerate(self._tables[u]):
                if other not in self._fixed:
                    change = self._cost(player, u, other) + self._cost(other, t, player)
                    change -= now + self._cost(other, u, other)
                    options.append((change, abs(u - t) * self._dice.below(64), u, place))
        if not options or min(options)[0] > worst:
            return False
        change, _, u, place = min(options)
        other = self._tables[u][place]
        for at, chair, leaving, coming in ((t, seat, player, other), (u, place, other, player)):
            self._tables[at][chair] = coming
            self._counts[at].subtract(self._groups[leaving])
            self._counts[at].update(self._groups[coming])
        return change < 0

    def _cost(self, player: int, t: int, instead_of: int) -> int:
        counts, met, gone = self._counts[t], self._met[player], self._groups[instead_of]
        clashes = sum(counts.get(group, 0) - (group in gone) for group in self._groups[player])
        return _CLASH * clashes + sum(met.get(p, 0) for p in self._tables[t] if p != instead_of)

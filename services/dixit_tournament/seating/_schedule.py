"""The mixer's rounds for numbered players: construct what can be, search for the rest.

It stops at the first step that reaches a lower bound on repeats, and otherwise keeps the best:

1. A transversal design, from finite fields or a searched difference matrix. Local search fits it
   to uneven tables and adds any missing rounds.
2. In a small field, a few rounds whose images under a symmetry group are the rest.
3. Local search from a random start.

Searches count steps, not time, and use integers, so a plan is the same on every machine.
Nothing here depends on the event's seed, which only decides who gets which number. So no seed
is luckier than another.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

from dixit_tournament.seating._designs import transversal_rounds
from dixit_tournament.seating._fairness import next_byes
from dixit_tournament.seating._search import Search, Tables, refit
from dixit_tournament.seating._symmetry import symmetric_rounds
from dixit_tournament.seating.chance import Dice

_WORK = 600_000
_SYMMETRY_UP_TO = 120


class Schedule(NamedTuple):
    rounds: list[Tables]
    byes: list[list[int]]


@lru_cache(maxsize=4)
def from_the_start(players: int, sizes: tuple[int, ...], rounds: int) -> Schedule:
    """The result is shared between callers, who must not change it."""
    byes = _byes(players, sizes, rounds, Counter())
    drafts = transversal_rounds(len(sizes), sizes[0], rounds)
    search = Search(players, _fitted(players, sizes, drafts, byes))
    floor = _fewest_repeats(players, sizes, rounds)
    if search.run(_work(players, sizes) // 2, floor).cost <= floor:
        return Schedule(search.rounds, byes)
    symmetry_may_help = not floor and not byes[0] and players <= _SYMMETRY_UP_TO
    if symmetry_may_help and (found := symmetric_rounds(sizes, rounds, 2 * _WORK)):
        return Schedule(found, byes)
    # A construction that falls short can be a dead end, which a fresh start avoids.
    fresh = Search(players, _fitted(players, sizes, [], byes)).run(_work(players, sizes), floor)
    return Schedule(min(search, fresh, key=lambda search: search.cost).rounds, byes)


def from_midway(
    players: int,
    sizes: tuple[int, ...],
    rounds: int,
    drafts: Sequence[Tables],
    past: Tables,
    byes_had: Counter[int],
) -> Schedule:
    """The remaining rounds, planned together so that the next one does not spoil the last."""
    byes = _byes(players, sizes, rounds, byes_had)
    search = Search(players, _fitted(players, sizes, drafts, byes), past)
    return Schedule(search.run(_work(players, sizes) + 100 * players * rounds).rounds, byes)


def _work(players: int, sizes: Sequence[int]) -> int:
    # A handful of tables can be seated in few ways, and the best of them turns up early.
    return min(_WORK, 150 * players * len(sizes) ** 2)


def _byes(players: int, sizes: Sequence[int], rounds: int, had: Counter[int]) -> list[list[int]]:
    byes: list[list[int]] = []
    for _ in range(rounds):
        byes.append(next_byes(range(players), had, players - sum(sizes)))
        had = had + Counter(byes[-1])
    return byes


def _fitted(
    players: int, sizes: Sequence[int], drafts: Sequence[Tables], byes: list[list[int]]
) -> list[Tables]:
    dice = Dice("fill")
    return [
        refit(
            drafts[r] if r < len(drafts) else [],
            dice.shuffled(player for player in range(players) if player not in resting),
            sizes,
        )
        for r, resting in enumerate(byes)
    ]


def _fewest_repeats(players: int, sizes: Sequence[int], rounds: int) -> int:
    """A cost that no plan can beat."""

    def crowding(items: int, boxes: int) -> int:
        each, fuller = divmod(items, boxes)
        return boxes * comb(each, 2) + fuller * each

    too_few_pairs = crowding(rounds * sum(comb(size, 2) for size in sizes), comb(players, 2))
    if players > sum(sizes):
        return too_few_pairs
    # A table larger than the number of tables holds two who sat together in any other round.
    too_few_tables = comb(rounds, 2) * sum(crowding(size, len(sizes)) for size in sizes)
    return max(too_few_pairs, too_few_tables)

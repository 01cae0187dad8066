"""Search with imposed symmetry: find a few rounds whose images under a group are all the rest.

The group moves the players round in cycles of its own order and leaves any others in place.
That shrinks the search enough to reach tight plans, such as Kirkman's 15 players in 7 rounds.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

from dixit_tournament.seating._rings import Ring
from dixit_tournament.seating._search import Search, Tables, refit
from dixit_tournament.seating.chance import Dice

_GROUPS_TRIED = 4


def symmetric_rounds(sizes: Sequence[int], wanted: int, work: int) -> list[Tables] | None:
    """`wanted` rounds without a repeat meeting, or None if none were found."""
    players = sum(sizes)
    dice = Dice("symmetry")
    groups = list(islice(_groups(sizes, wanted), _GROUPS_TRIED))
    for group in groups:
        starts = [
            refit([], dice.shuffled(range(players)), sizes) for _ in range(-(-wanted // len(group)))
        ]
        search = Search(players, starts, _self_repeating(group), group).run(work // len(groups))
        if not search.cost:
            return [
                [[image[player] for player in table] for table in tables]
                for tables in search.rounds
                for image in group
            ][:wanted]
    return None


def _groups(sizes: Sequence[int], wanted: int) -> Iterator[list[list[int]]]:
    """The groups that leave enough pairs for the rounds, those with the least to search first."""
    players = sum(sizes)
    pairs_a_round = sum(size * (size - 1) // 2 for size in sizes)
    for order in sorted(range(2, wanted + 3), key=lambda order: (-(-wanted // order), order)):
        cycles, still = divmod(players, order)
        starts = -(-wanted // order)
        # Whoever stays in place can meet only one player of each cycle, and none of their kind.
        if still > len(sizes) or (still and starts * (sizes[-1] - 1) > cycles):
            continue
        ring = Ring(order)
        cyclic = [[(a + b) % order for a in range(order)] for b in range(order)]
        additive = [[ring.add(a, b) for a in range(order)] for b in range(order)]
        for sums in [cyclic] if additive == cyclic else [additive, cyclic]:
            group = [
                [p - p % order + row[p % order] for p in range(players - still)]
                + list(range(players - still, players))
                for row in sums
            ]
            usable = players * (players - 1) // 2 - len(_self_repeating(group))
            if starts * order * pairs_a_round <= usable:
                yield group


def _self_repeating(group: list[list[int]]) -> list[tuple[int, int]]:
    """Pairs that some symmetry maps to themselves: seated together once, they would meet twice."""
    pairs: set[tuple[int, int]] = set()
    for image in group[1:]:
        pairs.update(combinations([p for p, q in enumerate(image) if p == q], 2))
        pairs.update((p, q) for p, q in enumerate(image) if p < q and image[q] == p)
    return sorted(pairs)

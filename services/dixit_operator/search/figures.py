"""What a game adds to the statistics, small enough to read for every game at once."""

from collections import defaultdict
from math import log2

from msgspec import Struct

from dixit_operator.search.rows import GameRow, Play
from dixit_operator.search.stopwatch import PLAYERS
from dixit_schemas.ids import CardId

# A wait is kept in one byte, to within 5%: from a tenth of a millisecond to five days.
_SHORTEST_SECONDS = 0.0001
_STEPS_A_DOUBLING = 8


class Figures(Struct, frozen=True, array_like=True):
    """`waits` are by phase if they are for players, and else by service.

    `told` has each storyteller's card, with its finders and voters.
    """

    game: GameRow
    waits: dict[str, bytes]
    told: list[tuple[CardId, int, int]]


def figures_of(game: GameRow, play: Play) -> Figures:
    waits = defaultdict[str, bytearray](bytearray)
    for wait in play.timings:
        step = _STEPS_A_DOUBLING * log2(max(wait.seconds / _SHORTEST_SECONDS, 1))
        name = wait.phase if wait.waited_for == PLAYERS else wait.waited_for
        waits[name].append(min(round(step), 255))
    told = [(r.card, r.finders or 0, r.voters) for r in play.rounds if r.card and r.voters]
    return Figures(game, {name: bytes(steps) for name, steps in waits.items()}, told)


def seconds_in(step: int) -> float:
    return float(f"{_SHORTEST_SECONDS * 2 ** (step / _STEPS_A_DOUBLING):.3g}")

"""What one table's result is worth. In exact fractions, so that equal results really tie."""

from collections.abc import Callable, Container, Sequence
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from dixit_schemas.tournament_results import EntrantId, Score
from dixit_tournament.rules.results import TableResult

Curve: TypeAlias = Literal["linear", "top_heavy", "winner"]

PAR = Fraction(50)
_EVEN = Fraction(100)

# A place's weight, from the number of players that it beats and the number at the table. Standings
# are computed on reading, so a tournament records its version, and a released one is never edited.
CURVES: dict[int, dict[Curve, Callable[[int, int], int]]] = {
    1: {
        "linear": lambda beaten, players: beaten,
        "top_heavy": lambda beaten, players: beaten**2,
        "winner": lambda beaten, players: int(beaten == players - 1),
    }
}
CURVES[2] = CURVES[1]


class Scheme(Struct, frozen=True):
    """A bye is worth the entrant's `average` in the rounds they played, `par`, or `nothing`."""

    placement: Curve = "linear"
    bye: Literal["average", "par", "nothing"] = "average"
    version: int = max(CURVES)

    @property
    def needs_play(self) -> bool:
        """Version 1 placed a table at which nobody scored, and ranked those who never played."""
        return self.version > 1


class Placing(NamedTuple):
    """`place` is 0 at a table that has no result."""

    score: Score
    place: int
    points: Fraction
    share: Fraction


@cache
def placement_points(
    players: int, curve: Curve = "linear", version: int = 1
) -> tuple[Fraction, ...]:
    """The points of each place, first to last. They average `PAR` at a table of any size."""
    if players == 1:
        return (PAR,)
    weights = [CURVES[version][curve](beaten, players) for beaten in reversed(range(players))]
    return tuple(PAR * players * weight / sum(weights) for weight in weights)


def place_table(
    table: TableResult, scheme: Scheme, disqualified: Container[EntrantId]
) -> list[Placing]:
    """The one result of a table, for the standings and for every view of it."""
    scores = table.scores
    scored = any(score.points or score.stand_in_points for score in scores)
    if scheme.needs_play and (not scored or all(score.no_show for score in scores)):
        return [Placing(score, 0, Fraction(0), Fraction(0)) for score in scores]
    # Others were seated by the qualifying results, so those stay as they are.
    closing = table.stage != "qualifying"
    last = {x.entrant for x in scores if x.no_show or (closing and x.entrant in disqualified)}
    return _place(scores, scheme, last)


def _place(scores: Sequence[Score], scheme: Scheme, last: Container[EntrantId]) -> list[Placing]:
    """Tied entrants average their places' points. Those who come `last` get nothing."""
    seats = len(scores)
    present = sorted((x.points for x in scores if x.entrant not in last), reverse=True)
    total = sum(max(0, points) for points in present)
    placings = []
    for score in scores:
        if score.entrant in last:
            placings.append(Placing(score, seats, Fraction(0), Fraction(0)))
            continue
        ahead = present.index(score.points)
        points = _averaged(seats, scheme, ahead, present.count(score.points))
        # Measured against an even share, since a fifth of the points is more at six than at four.
        share = Fraction(100 * len(present) * max(0, score.points), total) if total else _EVEN
        placings.append(Placing(score, ahead + 1, points, share))
    return placings


@cache
def _averaged(seats: int, scheme: Scheme, ahead: int, tied: int) -> Fraction:
    points = placement_points(seats, scheme.placement, scheme.version)
    return sum(points[ahead : ahead + tied], Fraction(0)) / tied

"""Results at a tournament's tables, and the standings that are made from them."""

from typing import Literal, TypeAlias

from msgspec import Struct

EntrantId: TypeAlias = str
Stage: TypeAlias = Literal["qualifying", "semifinal", "final"]


class Score(Struct, frozen=True, omit_defaults=True):
    """`points` are the entrant's own; those of a bot in their seat are `stand_in_points`.

    `idle` says that the game ended before they had a move to make.
    """

    entrant: EntrantId
    points: int = 0
    stand_in_points: int = 0
    no_show: bool = False
    idle: bool = False


class PlayedGame(Struct, frozen=True):
    """One finished game of one entrant. Only qualifying games earn placement points.

    A game with `no_result` ended before anyone scored, and everyone's `place` in it is 0.
    """

    round: int
    table: int
    stage: Stage
    place: int
    placement_points: float
    game_points: int
    stand_in_points: int
    no_show: bool
    corrected: bool
    no_result: bool = False


class Standing(Struct, frozen=True):
    """`points` includes byes and penalties. Figures are rounded; the order is exact.

    Each bye is worth `bye_points`. Whoever is not `ranked` has no result yet, or is disqualified.
    `out` is `withdrawn`, `removed` or `disqualified`. `ahead_by` says what put an entrant ahead of
    the next, who has the same place in a closing round: `semifinal`, `qualifying` or `lot`.
    """

    rank: int
    entrant: EntrantId
    points: float
    share: float
    opponents: float
    reached: Stage
    games: tuple[PlayedGame, ...]
    bye_rounds: tuple[int, ...]
    penalty: int | float
    playing: bool
    name: str = ""
    bye_points: float = 0
    ranked: bool = True
    out: str | None = None
    ahead_by: str | None = None

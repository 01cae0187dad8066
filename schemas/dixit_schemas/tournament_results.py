"""Results at a tournament's tables, and the standings that are made from them."""

from typing import Literal, TypeAlias

from msgspec import Struct

EntrantId: TypeAlias = str
Stage: TypeAlias = Literal["qualifying", "semifinal", "final"]


class Score(Struct, frozen=True, omit_defaults=True):
    """`points` are the entrant's own; those of a bot in their seat are `stand_in_points`."""

    entrant: EntrantId
    points: int = 0
    stand_in_points: int = 0
    no_show: bool = False


class PlayedGame(Struct, frozen=True):
    """One finished game of one entrant. Only qualifying games earn placement points."""

    round: int
    table: int
    stage: Stage
    place: int
    placement_points: float
    game_points: int
    stand_in_points: int
    no_show: bool
    corrected: bool


class Standing(Struct, frozen=True):
    """`points` includes byes and penalties. Figures are rounded; the order is exact."""

    rank: int
    entrant: EntrantId
    points: float
    share: float
    opponents: float
    reached: Stage
    games: tuple[PlayedGame, ...]
    bye_rounds: tuple[int, ...]
    penalty: int
    playing: bool
    name: str = ""

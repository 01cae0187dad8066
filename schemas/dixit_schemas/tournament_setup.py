"""What an organiser chooses about a tournament."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from dixit_schemas import limits
from dixit_schemas.rules import Preset, Seconds

MOST_ENTRANTS = 10_000
MOST_ROUNDS = 30
MOST_ANNOUNCEMENTS = 20
MOST_POINTS = 10_000
SIGN_UPS_AN_ADDRESS = 500
TITLE_CHARACTERS = 80
REASON_CHARACTERS = 300
DETAILS_CHARACTERS = 2_000

Finish: TypeAlias = Literal["none", "final", "semifinals"]
Rounds = Annotated[int, Meta(ge=1, le=MOST_ROUNDS)]
Break = Annotated[int, Meta(ge=0, le=limits.LONGEST_DEADLINE_SECONDS)]


class Setup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`rounds` are the qualifying ones, and `finish` is what follows them.

    With neither `turns_each` nor `target_score`, everyone tells as often as fits twelve turns.
    `round_seconds` is a round's time limit. With `auto_start`, each round but the first begins
    `break_seconds` after the one before. With `check_in`, only those who have checked in are
    seated. A tournament that is given no `seed` draws one. Views show it only at the end.
    """

    format: Literal["mixer", "swiss"] = "mixer"
    rounds: Rounds = 3
    finish: Finish = "final"
    table_size: Annotated[int, Meta(ge=3, le=12)] = 5
    preset: Preset = "classic"
    turns_each: Annotated[int, Meta(ge=1, le=limits.MOST_TURNS_EACH)] | None = None
    target_score: Annotated[int, Meta(ge=1, le=limits.HIGHEST_TARGET_SCORE)] | None = None
    clue_seconds: Seconds | None = 120
    submit_seconds: Seconds | None = 60
    vote_seconds: Seconds | None = 60
    round_seconds: Seconds | None = None
    auto_start: bool = False
    break_seconds: Break = 300
    sign_up: bool = False
    check_in: bool = False
    placement: Literal["linear", "top_heavy", "winner"] = "linear"
    bye: Literal["average", "par", "nothing"] = "average"
    seed: Annotated[str, Meta(max_length=100)] | None = None

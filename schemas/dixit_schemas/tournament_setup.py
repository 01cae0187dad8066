"""What an organiser chooses about a tournament."""

from datetime import datetime
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from dixit_schemas import limits
from dixit_schemas.rules import Preset, Seconds

MOST_ENTRANTS = 10_000
MOST_ROUNDS = 30
MOST_ANNOUNCEMENTS = 20
MOST_POINTS = 10_000
MOST_HELPERS = 50
MOST_TABLES = MOST_ENTRANTS // 3
MOST_GROUPS = 5
GROUP_CHARACTERS = 80
SIGN_UPS_AN_ADDRESS = 500
TITLE_CHARACTERS = 80
REASON_CHARACTERS = 300
DETAILS_CHARACTERS = 2_000

Finish: TypeAlias = Literal["none", "final", "semifinals"]
Rounds = Annotated[int, Meta(ge=1, le=MOST_ROUNDS)]
Break = Annotated[int, Meta(ge=0, le=limits.LONGEST_DEADLINE_SECONDS)]
Cap = Annotated[int, Meta(ge=3, le=MOST_ENTRANTS)]
Starts = Annotated[tuple[datetime | None, ...], Meta(max_length=MOST_ROUNDS + 2)]
TimeZone = Annotated[str, Meta(max_length=64)]
HelperRole: TypeAlias = Literal["co-organiser", "scorekeeper"]


class Needs(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What seating must heed about one entrant.

    Those who have a value of `apart` in common never share a table. `table` is theirs in every
    round. `in_person` says whether they are in the room; by default the setup does.
    """

    apart: Annotated[
        tuple[Annotated[str, Meta(max_length=GROUP_CHARACTERS)], ...], Meta(max_length=MOST_GROUPS)
    ] = ()
    table: Annotated[int, Meta(ge=1, le=MOST_TABLES)] | None = None
    in_person: bool | None = None


class Setup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`rounds` are the qualifying ones, and `finish` is what follows them.

    With neither `turns_each` nor `target_score`, everyone tells as often as fits twelve turns.
    `round_seconds` is a round's time limit. With `auto_start`, each round but the first begins
    `break_seconds` after the one before. With `check_in`, only those who have checked in are
    seated. A tournament that is given no `seed` draws one. Views show it only at the end.

    With `in_person`, entrants are in the room and play with boxes, unless their `Needs` differ.
    `starts` are the rounds' set times; one with no offset is read in `time_zone`, an IANA name.
    Sign-up stops at `cap` entrants, or goes on to a `waiting_list`, and may need `approval`.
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
    in_person: bool = False
    starts: Starts = ()
    time_zone: TimeZone | None = None
    cap: Cap | None = None
    waiting_list: bool = False
    approval: bool = False

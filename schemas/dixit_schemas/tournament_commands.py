"""What callers ask of a tournament. Commands name an entrant by name, in any letter case."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from dixit_schemas import commands as game
from dixit_schemas import limits
from dixit_schemas.commands import Command, Name, Ref, Secret, Text
from dixit_schemas.requests import Count, Request
from dixit_schemas.rules import Seconds
from dixit_schemas.tournament_setup import (
    MOST_ENTRANTS,
    MOST_POINTS,
    Break,
    Cap,
    Finish,
    HelperRole,
    Needs,
    Rounds,
    Setup,
    Starts,
    TimeZone,
)

# The rules check these, and refuse in plain words.
Points = Annotated[int, Meta(extra_json_schema={"minimum": 0, "maximum": MOST_POINTS})]
PenaltyPoints = Annotated[
    int | float, Meta(extra_json_schema={"minimum": -MOST_POINTS, "maximum": MOST_POINTS})
]
# Everyone at one table, by name. Null is a no-show.
TablePoints = Annotated[dict[str, Points | None], Meta(max_length=12)]


class CreateTournament(Command, frozen=True):
    """The creator's token becomes the organiser's. `create_key` is as for a game.

    With a `ref`, each table is on the creating adapter's feed, and has that `ref`.
    """

    name: str
    setup: Setup = field(default_factory=Setup)
    deck: Annotated[str, Meta(max_length=100)] | None = None
    create_key: Annotated[str, Meta(max_length=limits.LONGEST_TOKEN)] | None = None
    ref: Ref | None = None


class SignUp(Command, frozen=True):
    """Enter under the caller's token, while sign-up is open. The caller's adapter seats them."""

    name: Name
    ref: Ref | None = None


class ClaimLink(Command, frozen=True):
    """Sent with a link's token: from now on only this `token` is the entrant's.

    The link can be claimed again, which takes the seat from the earlier token and shows in `claim`.
    """

    token: Secret


class CheckIn(Command, frozen=True):
    """Be there for the next round, also after withdrawing. An organiser names the entrant.

    Sent through an adapter with the entrant's token, it has that adapter seat them from now on.
    """

    entrant: Name | None = None
    ref: Ref | None = None


class Withdraw(Command, frozen=True):
    """Drop out. A bot finishes any game. Only an organiser can undo an organiser's doing this."""

    entrant: Name | None = None


class NewEntrant(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`details` come back with the links. With no `token`, the host makes one.

    `member` is who they are in a club.
    """

    name: Name
    details: dict[str, str] = {}
    bot: bool = False
    token: Secret | None = None
    ref: Ref | None = None
    needs: Needs | None = None
    member: Annotated[str, Meta(max_length=100)] | None = None


class AddEntrants(Command, frozen=True):
    """Organiser: enter all or none. With `skip_known`, a name that is in already is passed over."""

    entrants: tuple[NewEntrant, ...]
    skip_known: bool = False


class EditEntrant(Command, frozen=True):
    """Organiser: replace an entrant's name, details or needs. A game in play keeps the old name."""

    entrant: Name
    name: Name | None = None
    details: dict[str, str] | None = None
    needs: Needs | None = None


class Admit(Command, frozen=True):
    """Organiser: approve a sign-up, or take someone off the waiting list in spite of the cap."""

    entrant: Name


class SeedEntrants(Command, frozen=True):
    """Organiser: spread these entrants, best first, over the tables of round 1."""

    entrants: Annotated[tuple[Name, ...], Meta(max_length=MOST_ENTRANTS)]


class ClearSignUps(Command, frozen=True):
    """Organiser: strike out this sign-up, and every later one from the same address."""

    entrant: Name


class ReissueLink(Command, frozen=True):
    """Organiser: end the entrant's token, at their tables too, and make another."""

    entrant: Name


class ReplaceOrganiser(Command, frozen=True):
    """Organiser: end the organisers' token, and let this one take its place."""

    token: Secret


class AddHelper(Command, frozen=True):
    """Main organiser: give this token a role. A name that is known gets it in place of the old."""

    name: Name
    role: HelperRole
    token: Secret


class RemoveHelper(Command, frozen=True):
    """Main organiser: end a co-organiser's or scorekeeper's token."""

    name: Name


class ChangeSetup(Command, frozen=True):
    """Organiser: change what is named. A round that has begun keeps its deadlines and limit.

    With `ask_first`, a change that would start a round or end the tournament at once is refused.
    """

    rounds: Rounds | UnsetType = UNSET
    finish: Finish | UnsetType = UNSET
    clue_seconds: Seconds | UnsetType | None = UNSET
    submit_seconds: Seconds | UnsetType | None = UNSET
    vote_seconds: Seconds | UnsetType | None = UNSET
    round_seconds: Seconds | UnsetType | None = UNSET
    auto_start: bool | UnsetType = UNSET
    break_seconds: Break | UnsetType = UNSET
    sign_up: bool | UnsetType = UNSET
    check_in: bool | UnsetType = UNSET
    in_person: bool | UnsetType = UNSET
    starts: Starts | UnsetType = UNSET
    time_zone: TimeZone | UnsetType | None = UNSET
    cap: Cap | UnsetType | None = UNSET
    waiting_list: bool | UnsetType = UNSET
    approval: bool | UnsetType = UNSET
    ask_first: bool = False


class DrawRound(Command, frozen=True):
    """Organiser: show where everyone sits in the next round, without starting it.

    An earlier draw is kept, with its swaps, as far as it still holds; with `afresh`, not at all.
    """

    round: int | None = None
    afresh: bool = False


class SwapSeats(Command, frozen=True):
    """Organiser: let two entrants change places in the draw. One may have a bye."""

    one: Name
    other: Name
    round: int | None = None


class ChangeTable(Command, frozen=True):
    """Organiser: have one table of the draw play with a box, or online."""

    table: int
    in_person: bool
    round: int | None = None


class StartRound(Command, frozen=True):
    """Organiser: start the next round, as drawn. Name it, lest a late request start another."""

    round: int | None = None


class TakeBackRound(Command, frozen=True):
    """Organiser: undo the start of the latest round. Its games stop, and count for nothing.

    It is refused as `ask_first` if a table has a result or a report, unless `with_results`.
    """

    round: int
    with_results: bool = False


class ReportResult(Command, frozen=True):
    """A player at a table with a box: these are its points.

    They count once a second player has sent the same, and nobody other points. Whoever has no
    entrant's token sends a token of their own, the code on the table's `slip`, and who they are.
    """

    round: int
    table: int
    points: TablePoints
    slip: Annotated[str, Meta(max_length=100)] | None = None
    player: Name | None = None


class EnterResult(Command, frozen=True):
    """Organiser or scorekeeper: a table's points, which count at once.

    For a table that has a result it is a correction, which is refused with `ask_first`. The same
    points again settle a dispute or a doubt.
    """

    round: int
    table: int
    points: TablePoints
    reason: str = ""
    ask_first: bool = False


class ExtendRound(Command, frozen=True):
    """Organiser: move the round's time limit on. Name the limit, so that it moves only once."""

    seconds: Seconds
    ends_at: Annotated[datetime, Meta(tz=True)] | None = None


class CallTime(Command, frozen=True):
    """Organiser: every table finishes its turn and stops, as at the time limit."""

    round: int | None = None


class PauseTournament(Command, frozen=True):
    """Organiser: stop every table and every clock."""


class ResumeTournament(Command, frozen=True):
    """Organiser: go on. The round's time limit moves by the length of the pause."""


class Announce(Command, frozen=True):
    """Organiser: a message for everyone."""

    text: Text


class WithdrawAnnouncement(Command, frozen=True):
    """Organiser: take down the announcement with this `number`."""

    number: int


TableCommand = (
    game.EndWait
    | game.MarkAway
    | game.CallLastRound
    | game.PauseGame
    | game.ResumeGame
    | game.AbandonGame
)


class DirectTable(Command, frozen=True):
    """Organiser: an owner's command for one table. An abandoned game counts as it stands."""

    round: int
    table: int
    command: TableCommand


class Penalise(Command, frozen=True):
    """Organiser: take placement points away, or give them back with a negative number."""

    entrant: Name
    points: PenaltyPoints
    reason: str


class CorrectResult(Command, frozen=True):
    """Organiser: replace an entrant's game points in one round. The table is placed again."""

    entrant: Name
    round: int
    points: Points
    reason: str
    no_show: bool = False


class Disqualify(Command, frozen=True):
    """Organiser: take an entrant out, and rank them last whatever their results."""

    entrant: Name
    reason: str


class Reinstate(Command, frozen=True):
    """Organiser: let a disqualified entrant's results count again. `CheckIn` puts them back in."""

    entrant: Name
    reason: str


class EndTournament(Command, frozen=True):
    """Organiser: seat no more rounds, and stop every game as it stands."""


TournamentCommand = (
    SignUp
    | ClaimLink
    | CheckIn
    | Withdraw
    | AddEntrants
    | EditEntrant
    | Admit
    | SeedEntrants
    | ClearSignUps
    | ReissueLink
    | ReplaceOrganiser
    | AddHelper
    | RemoveHelper
    | ChangeSetup
    | DrawRound
    | SwapSeats
    | ChangeTable
    | StartRound
    | TakeBackRound
    | ReportResult
    | EnterResult
    | ExtendRound
    | CallTime
    | PauseTournament
    | ResumeTournament
    | Announce
    | WithdrawAnnouncement
    | DirectTable
    | Penalise
    | CorrectResult
    | Disqualify
    | Reinstate
    | EndTournament
)


class CreateTournamentRequest(Request, frozen=True):
    """Open a tournament."""

    command: CreateTournament
    token: str | None = None


class Origin(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a sign-up or a start came from, and whether that address is held to its share."""

    address: Annotated[str, Meta(max_length=100)]
    limited: bool


class TournamentCommandRequest(Request, frozen=True):
    """One command to a tournament. `origin` is heeded only from the gateway."""

    command: TournamentCommand
    token: str | None = None
    origin: Origin | None = None


class TournamentQuery(Request, frozen=True):
    """A view, or a page of up to `limit` rows in which a name contains `find`.

    It shows every command accepted before it was asked for. With `at_least` it need only show that
    event, which is quicker. `round` chooses the tables; by default those of the latest round.
    With `slow_first`, those furthest from their end come first, and with `game` there is only its
    table, as with `table`. `by_name` puts entrants or standings in alphabetical order. With `held`
    there are only the entrants who are `pending` or `waiting`.
    """

    token: str | None = None
    at_least: Count | None = None
    offset: Count = 0
    limit: Annotated[int, Meta(ge=1)] | None = None
    find: Annotated[str, Meta(max_length=200)] = ""
    round: int | None = None
    slow_first: bool = False
    game: Annotated[str, Meta(max_length=100)] | None = None
    by_name: bool = False
    table: int | None = None
    held: bool = False


AboutTournament = Literal["command", "view", "standings", "tables", "entrants", "links", "history"]


def create_subject(adapter: str) -> str:
    return f"dixit.api.{adapter}.tournament.create"


def subject(adapter: str, what: AboutTournament, tournament: str) -> str:
    return f"dixit.api.{adapter}.tournament.{what}.{tournament}"

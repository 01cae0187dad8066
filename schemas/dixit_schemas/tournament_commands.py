"""What callers ask of a tournament. Commands name an entrant by name, in any letter case."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from dixit_schemas import commands as game
from dixit_schemas import limits
from dixit_schemas.commands import Command, Name, Ref, Secret, Text
from dixit_schemas.requests import Count, Request
from dixit_schemas.rules import Seconds
from dixit_schemas.tournament_setup import MOST_POINTS, Break, Finish, Rounds, Setup

# The rules check these, and refuse in plain words.
Points = Annotated[int, Meta(extra_json_schema={"minimum": 0, "maximum": MOST_POINTS})]
PenaltyPoints = Annotated[
    int | float, Meta(extra_json_schema={"minimum": -MOST_POINTS, "maximum": MOST_POINTS})
]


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
    """`details` come back with the links. With no `token`, the host makes one."""

    name: Name
    details: dict[str, str] = {}
    bot: bool = False
    token: Secret | None = None
    ref: Ref | None = None


class AddEntrants(Command, frozen=True):
    """Organiser: enter all or none. With `skip_known`, a name that is in already is passed over."""

    entrants: tuple[NewEntrant, ...]
    skip_known: bool = False


class EditEntrant(Command, frozen=True):
    """Organiser: replace an entrant's name, details or both. A game in play keeps the old name."""

    entrant: Name
    name: Name | None = None
    details: dict[str, str] | None = None


class ClearSignUps(Command, frozen=True):
    """Organiser: strike out this sign-up, and every later one from the same address."""

    entrant: Name


class ReissueLink(Command, frozen=True):
    """Organiser: end the entrant's token, at their tables too, and make another."""

    entrant: Name


class ReplaceOrganiser(Command, frozen=True):
    """Organiser: end the organisers' token, and let this one take its place."""

    token: Secret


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
    ask_first: bool = False


class StartRound(Command, frozen=True):
    """Organiser: seat the next round. Name it, lest a late request start the one after."""

    round: int | None = None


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
    | ClearSignUps
    | ReissueLink
    | ReplaceOrganiser
    | ChangeSetup
    | StartRound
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
    table. `by_name` puts entrants or standings in alphabetical order.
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


AboutTournament = Literal["command", "view", "standings", "tables", "entrants", "links"]


def create_subject(adapter: str) -> str:
    return f"dixit.api.{adapter}.tournament.create"


def subject(adapter: str, what: AboutTournament, tournament: str) -> str:
    return f"dixit.api.{adapter}.tournament.{what}.{tournament}"

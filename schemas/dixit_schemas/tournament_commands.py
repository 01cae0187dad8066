"""What callers ask of a tournament. Commands name an entrant by name, in any letter case."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from dixit_schemas import commands as game
from dixit_schemas import limits
from dixit_schemas.commands import Command, Name, Ref, Secret, Text
from dixit_schemas.requests import Count, Request
from dixit_schemas.rules import Seconds
from dixit_schemas.tournament_setup import Break, Finish, Rounds, Setup

Points = Annotated[int, Meta(ge=0, le=10_000)]


class CreateTournament(Command, frozen=True):
    """The creator's token becomes the organiser's. `create_key` is as for a game."""

    name: str
    setup: Setup = field(default_factory=Setup)
    deck: Annotated[str, Meta(max_length=100)] | None = None
    create_key: Annotated[str, Meta(max_length=limits.LONGEST_TOKEN)] | None = None


class SignUp(Command, frozen=True):
    """Enter under the caller's token, while sign-up is open. The caller's adapter seats them."""

    name: Name
    ref: Ref | None = None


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


class ReissueLink(Command, frozen=True):
    """Organiser: end the entrant's token, at their table too, and make another."""

    entrant: Name


class ReplaceOrganiser(Command, frozen=True):
    """Organiser: end the organisers' token, and let this one take its place."""

    token: Secret


class ChangeSetup(Command, frozen=True):
    """Organiser: change what is named. A round that has begun keeps its deadlines and limit."""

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


class StartRound(Command, frozen=True):
    """Organiser: seat the next round. Name it, lest a late request start the one after."""

    round: int | None = None


class ExtendRound(Command, frozen=True):
    """Organiser: move the round's time limit on."""

    seconds: Seconds


class CallTime(Command, frozen=True):
    """Organiser: every table finishes its turn and stops, as at the time limit."""


class PauseTournament(Command, frozen=True):
    """Organiser: stop every table and every clock."""


class ResumeTournament(Command, frozen=True):
    """Organiser: go on. The round's time limit moves by the length of the pause."""


class Announce(Command, frozen=True):
    """Organiser: a message for everyone."""

    text: Text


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
    points: Annotated[int, Meta(ge=-10_000, le=10_000)]
    reason: str


class CorrectResult(Command, frozen=True):
    """Organiser: replace an entrant's game points in one round. The table is placed again."""

    entrant: Name
    round: int
    points: Points
    reason: str
    no_show: bool = False


class EndTournament(Command, frozen=True):
    """Organiser: seat no more rounds, and stop every game as it stands."""


TournamentCommand = (
    SignUp
    | CheckIn
    | Withdraw
    | AddEntrants
    | ReissueLink
    | ReplaceOrganiser
    | ChangeSetup
    | StartRound
    | ExtendRound
    | CallTime
    | PauseTournament
    | ResumeTournament
    | Announce
    | DirectTable
    | Penalise
    | CorrectResult
    | EndTournament
)


class CreateTournamentRequest(Request, frozen=True):
    """Open a tournament."""

    command: CreateTournament
    token: str | None = None


class TournamentCommandRequest(Request, frozen=True):
    """One command to a tournament."""

    command: TournamentCommand
    token: str | None = None


class TournamentQuery(Request, frozen=True):
    """A view, or a page of up to `limit` rows in which a name contains `find`.

    It shows every command accepted before it was asked for. With `at_least` it need only show that
    event, which is quicker. `round` chooses the tables; by default those of the latest round.
    With `slow_first`, those furthest from their end come first.
    """

    token: str | None = None
    at_least: Count | None = None
    offset: Count = 0
    limit: Annotated[int, Meta(ge=1)] | None = None
    find: Annotated[str, Meta(max_length=200)] = ""
    round: int | None = None
    slow_first: bool = False


AboutTournament = Literal["command", "view", "standings", "tables", "entrants", "links"]


def create_subject(adapter: str) -> str:
    return f"dixit.api.{adapter}.tournament.create"


def subject(adapter: str, what: AboutTournament, tournament: str) -> str:
    return f"dixit.api.{adapter}.tournament.{what}.{tournament}"

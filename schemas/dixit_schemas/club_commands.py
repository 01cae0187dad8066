"""What callers ask of a club. Commands take a member's id, or their name in any letter case."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from dixit_schemas import limits
from dixit_schemas.commands import Command, Name, Secret
from dixit_schemas.requests import Count, Request

MOST_MEMBERS = 20_000
MOST_EVENINGS = 5_000
MOST_SEASONS = 200
MOST_EMAILS = 3
PEOPLE_A_COMMAND = 2_000

Id = Annotated[str, Meta(max_length=100)]
Email = Annotated[str, Meta(max_length=254)]
Best = Annotated[int, Meta(ge=1, le=100)]


class CreateClub(Command, frozen=True):
    """The creator's token becomes the organiser's. The first season is named for the year.

    `best` is how many of a member's evenings count in it. `create_key` is as for a game.
    """

    name: str
    best: Best = 5
    create_key: Annotated[str, Meta(max_length=limits.LONGEST_TOKEN)] | None = None


class RenameClub(Command, frozen=True):
    """Give the club another name."""

    name: str


class ReplaceClubOrganiser(Command, frozen=True):
    """End the organisers' token, and let this one take its place."""

    token: Secret


class ReplaceClubLink(Command, frozen=True):
    """End the token with which members read. The organisers' view has the new one."""


class Person(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """`emails` only tell people apart, and are not stored. `member` is their id, if it is known."""

    name: Name
    emails: Annotated[tuple[Email, ...], Meta(max_length=MOST_EMAILS)] = ()
    member: Id | None = None


class AddMembers(Command, frozen=True):
    """Add those who are no members yet. One who only may be a member is added with a question."""

    people: Annotated[tuple[Person, ...], Meta(max_length=PEOPLE_A_COMMAND)]


class RenameMember(Command, frozen=True):
    """The old name is still recognised in a roster."""

    member: Id
    name: Name


class RemoveMember(Command, frozen=True):
    """For someone who has played no game."""

    member: Id


class MergeMembers(Command, frozen=True):
    """They are one person: `member`'s games, names and addresses go to `into`."""

    member: Id
    into: Id


class UndoMerge(Command, frozen=True):
    """Part a member from the one that they were merged into."""

    member: Id


class ConfirmMember(Command, frozen=True):
    """Answer a question with no: this member is someone new."""

    member: Id


class StartSeason(Command, frozen=True):
    """Evenings that are added from now on belong to it."""

    name: str
    best: Best = 5


class ChangeSeason(Command, frozen=True):
    """Change what is named. Seasons are numbered from 1."""

    season: int
    name: str | None = None
    best: Best | None = None


class AddEvening(Command, frozen=True):
    """Count a tournament, past or to come, by default in the latest season.

    `organiser` is the token of that tournament's organisers. It is not stored.
    """

    tournament: Id
    organiser: Secret | None = None
    season: int | None = None


class MoveEvening(Command, frozen=True):
    """Count an evening in another season."""

    tournament: Id
    season: int


class RemoveEvening(Command, frozen=True):
    """Take its results out of the seasons and ratings. The tournament stays."""

    tournament: Id


class MatchEntrant(Command, frozen=True):
    """Say which member entered an evening under that name. With no `member`, a new one."""

    tournament: Id
    entrant: Name
    member: Id | None = None


ClubCommand = (
    RenameClub
    | ReplaceClubOrganiser
    | ReplaceClubLink
    | AddMembers
    | RenameMember
    | RemoveMember
    | MergeMembers
    | UndoMerge
    | ConfirmMember
    | StartSeason
    | ChangeSeason
    | AddEvening
    | MoveEvening
    | RemoveEvening
    | MatchEntrant
)


class CreateClubRequest(Request, frozen=True):
    """Found a club."""

    command: CreateClub
    token: str | None = None


class ClubCommandRequest(Request, frozen=True):
    """One command to a club. Each needs the organisers' token."""

    command: ClubCommand
    token: str | None = None


class ClubQuery(Request, frozen=True):
    """A view, or a page of up to `limit` rows in which a name contains `find`.

    It shows every command and result accepted before it was asked for. With `quick` it does not
    wait for ratings that are being computed, and then says `updating`. `season`, `tournament` and
    `member` choose what is shown, and `by_name` puts members in alphabetical order.
    """

    token: str | None = None
    quick: bool = False
    offset: Count = 0
    limit: Annotated[int, Meta(ge=1)] | None = None
    find: Annotated[str, Meta(max_length=200)] = ""
    by_name: bool = False
    season: int | None = None
    tournament: Id | None = None
    member: Id | None = None


AboutClub = Literal[
    "command", "view", "members", "member", "season", "evenings", "evening", "games", "questions"
]


def create_subject(adapter: str) -> str:
    return f"dixit.api.{adapter}.club.create"


def subject(adapter: str, what: AboutClub, club: str) -> str:
    return f"dixit.api.{adapter}.club.{what}.{club}"

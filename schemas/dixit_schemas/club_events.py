"""What a club's log holds. It has no token and no e-mail address, and callers are sent none of it.

An evening is one of the club's tournaments. Its results are copied here, so that they outlast the
tournament and its games. They name entrants, and only `EntrantMatched` says which member that is.
"""

from datetime import datetime
from typing import TypeAlias

from msgspec import Struct

from dixit_schemas.ids import GameId, Key
from dixit_schemas.tournament_results import EntrantId

MemberId: TypeAlias = str
# Stands for an e-mail address within one club.
Fingerprint: TypeAlias = str


class Event(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class ClubCreated(Event, frozen=True):
    """`link` is the key of the token with which members read."""

    name: str
    secret: str
    organiser: Key
    link: Key


class ClubRenamed(Event, frozen=True):
    name: str


class ClubOrganiserReplaced(Event, frozen=True):
    organiser: Key


class ClubLinkReplaced(Event, frozen=True):
    link: Key


class MemberAdded(Event, frozen=True):
    """`maybe` are those who may be the same person. `alias` is a name that was taken already."""

    member: MemberId
    name: str
    emails: tuple[Fingerprint, ...] = ()
    maybe: tuple[MemberId, ...] = ()
    alias: str | None = None


class EmailsNoted(Event, frozen=True):
    member: MemberId
    emails: tuple[Fingerprint, ...]


class MemberRenamed(Event, frozen=True):
    member: MemberId
    name: str


class MemberRemoved(Event, frozen=True):
    member: MemberId


class MembersMerged(Event, frozen=True):
    member: MemberId
    into: MemberId


class MergeUndone(Event, frozen=True):
    member: MemberId


class MemberConfirmed(Event, frozen=True):
    """They are none of those whom they might have been."""

    member: MemberId


class SeasonSet(Event, frozen=True):
    """The next number begins a season, and an earlier one changes it."""

    season: int
    name: str
    best: int


class EveningAdded(Event, frozen=True):
    """`created` tells the tournament from a later one under the same id."""

    tournament: str
    name: str
    created: datetime
    season: int


class EveningMoved(Event, frozen=True):
    tournament: str
    season: int


class EveningRemoved(Event, frozen=True):
    tournament: str


class EntrantMatched(Event, frozen=True):
    """`name` is the one under which they entered."""

    tournament: str
    entrant: EntrantId
    name: str
    member: MemberId


class EntrantUnmatched(Event, frozen=True):
    """They left, or the evening ended, before they were seated."""

    tournament: str
    entrant: EntrantId


class Seat(Struct, frozen=True, omit_defaults=True, gc=False):
    """For each seat in turn: the clues that this player `heard` from it, and the cards `found`."""

    entrant: EntrantId
    points: int
    heard: tuple[int, ...] = ()
    found: tuple[int, ...] = ()


class GameRecorded(Event, frozen=True):
    """It replaces any earlier record of that table. Bots and no-shows have no seat here."""

    tournament: str
    round: int
    table: int
    seats: tuple[Seat, ...]
    game: GameId | None = None


class GameWithdrawn(Event, frozen=True):
    tournament: str
    round: int
    table: int


class ProgressRecorded(Event, frozen=True):
    """`ranks` are the final standings of the people who are ranked, once it has `ended`."""

    tournament: str
    began: datetime | None = None
    ended: bool = False
    ranks: dict[EntrantId, int] = {}


class NothingChanged(Event, frozen=True):
    """A command found all as it wanted. The commit is the receipt that answers a retry."""


ClubEvent = (
    ClubCreated
    | ClubRenamed
    | ClubOrganiserReplaced
    | ClubLinkReplaced
    | MemberAdded
    | EmailsNoted
    | MemberRenamed
    | MemberRemoved
    | MembersMerged
    | MergeUndone
    | MemberConfirmed
    | SeasonSet
    | EveningAdded
    | EveningMoved
    | EveningRemoved
    | EntrantMatched
    | EntrantUnmatched
    | GameRecorded
    | GameWithdrawn
    | ProgressRecorded
    | NothingChanged
)

"""What a tournament's log holds. It has keys, never tokens, and none of it is sent to callers."""

from typing import Literal

from msgspec import Struct

from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import GameId, Key
from dixit_schemas.rules import RuleChoices
from dixit_schemas.tournament_results import EntrantId, Score, Stage
from dixit_schemas.tournament_setup import HelperRole, Needs, Setup

# A sign-up is `pending` approval, or `waiting` for a place.
Held = Literal["pending", "waiting"]


class Event(Struct, frozen=True, tag=True, omit_defaults=True):
    pass


class TournamentCreated(Event, frozen=True):
    """`secret` makes the ids of its tables unguessable. `version` selects how it is ranked."""

    name: str
    setup: Setup
    deck: DeckInfo
    secret: str
    organiser: Key
    version: int = 1
    adapter: str | None = None
    ref: str | None = None


class SetupChanged(Event, frozen=True):
    setup: Setup


class OrganiserReplaced(Event, frozen=True):
    organiser: Key


class HelperAdded(Event, frozen=True):
    name: str
    role: HelperRole
    key: Key


class HelperRemoved(Event, frozen=True):
    name: str


class EntrantAdded(Event, frozen=True):
    """With no key, a bot. `source` stands for a sign-up's address, and does not give it away."""

    entrant: EntrantId
    name: str
    key: Key | None
    details: dict[str, str] = {}
    adapter: str | None = None
    ref: str | None = None
    checked_in: bool = False
    own_token: bool = False
    source: str | None = None
    needs: Needs | None = None
    member: str | None = None
    held: Held | None = None


class EntrantHeld(Event, frozen=True):
    """They are not in yet."""

    entrant: EntrantId
    status: Held


class EntrantAdmitted(Event, frozen=True):
    entrant: EntrantId


class NeedsChanged(Event, frozen=True):
    entrant: EntrantId
    needs: Needs


class EntrantsSeeded(Event, frozen=True):
    entrants: tuple[EntrantId, ...]


class EntrantEdited(Event, frozen=True):
    entrant: EntrantId
    name: str
    details: dict[str, str]


class EntrantsCleared(Event, frozen=True):
    """They were never seated or ruled on, and it is as if they had never entered."""

    entrants: tuple[EntrantId, ...]


class PlayersCheckedIn(Event, frozen=True):
    """Everyone in the latest round who has not left and was no no-show."""


class EntrantCheckedIn(Event, frozen=True):
    entrant: EntrantId
    adapter: str | None = None
    ref: str | None = None


class EntrantWithdrew(Event, frozen=True):
    entrant: EntrantId
    by_organiser: bool


class LinkReissued(Event, frozen=True):
    entrant: EntrantId
    key: Key


class LinkClaimed(Event, frozen=True):
    entrant: EntrantId
    key: Key


class RoundDrawn(Event, frozen=True):
    """The next round's seating, which may still change."""

    round: int
    stage: Stage
    tables: tuple[tuple[EntrantId, ...], ...]
    byes: tuple[EntrantId, ...]
    in_person: tuple[int, ...] = ()


class SeatsSwapped(Event, frozen=True):
    one: EntrantId
    other: EntrantId


class TableChanged(Event, frozen=True):
    table: int
    in_person: bool


class RoundSeated(Event, frozen=True):
    """`rules` are those of each size of table. The tables `in_person` have a box, and no game.

    The others count towards the rate of the adapter or address that `starter` stands for.
    """

    round: int
    stage: Stage
    tables: tuple[tuple[EntrantId, ...], ...]
    byes: tuple[EntrantId, ...]
    rules: dict[int, RuleChoices]
    seconds: int | None
    starter: str | None = None
    in_person: tuple[int, ...] = ()


class TakeBackCalled(Event, frozen=True):
    """The latest round's games are to stop. `RoundTakenBack` follows when they have."""


class RoundTakenBack(Event, frozen=True):
    """It is as if the round had not been seated: its results and corrections are gone too."""

    round: int


class RoundExtended(Event, frozen=True):
    seconds: int


class TimeCalled(Event, frozen=True):
    pass


class TableOpened(Event, frozen=True):
    round: int
    table: int
    game: GameId


class TablePaused(Event, frozen=True):
    table: int


class TableResumed(Event, frozen=True):
    table: int


class TableStopped(Event, frozen=True):
    """Its game is to be abandoned, and to count as it stands."""

    table: int


class ResultReported(Event, frozen=True):
    """One player's word, which counts for nothing yet. `key` is that of the token that sent it."""

    round: int
    table: int
    entrant: EntrantId
    key: Key
    scores: tuple[Score, ...]


class ResultChecked(Event, frozen=True):
    """An organiser or scorekeeper gave the result, which settles what players reported.

    A `doubt` about it is left open, for a second look.
    """

    round: int
    table: int
    doubt: str | None = None


class TableFinished(Event, frozen=True):
    round: int
    table: int
    scores: tuple[Score, ...]


class TournamentPaused(Event, frozen=True):
    pass


class TournamentResumed(Event, frozen=True):
    pass


class Announced(Event, frozen=True):
    text: str


class AnnouncementWithdrawn(Event, frozen=True):
    number: int


class PenaltyGiven(Event, frozen=True):
    entrant: EntrantId
    points: int | float
    reason: str


class ResultCorrected(Event, frozen=True):
    round: int
    score: Score
    reason: str


class EntrantDisqualified(Event, frozen=True):
    entrant: EntrantId
    reason: str


class EntrantReinstated(Event, frozen=True):
    entrant: EntrantId
    reason: str


class EndCalled(Event, frozen=True):
    """No more rounds are seated, and every table is to stop."""


class TournamentEnded(Event, frozen=True):
    """Every result is in. Penalties and corrections may still follow."""


class ClockSetBack(Event, frozen=True):
    """The round's limit, or the break after it, keeps its length."""

    seconds: float


class NothingChanged(Event, frozen=True):
    """A command found all as it wanted. The commit is the receipt that answers a retry."""


TournamentEvent = (
    TournamentCreated
    | SetupChanged
    | OrganiserReplaced
    | HelperAdded
    | HelperRemoved
    | EntrantAdded
    | EntrantHeld
    | EntrantAdmitted
    | NeedsChanged
    | EntrantsSeeded
    | EntrantEdited
    | EntrantsCleared
    | PlayersCheckedIn
    | EntrantCheckedIn
    | EntrantWithdrew
    | LinkReissued
    | LinkClaimed
    | RoundDrawn
    | SeatsSwapped
    | TableChanged
    | RoundSeated
    | TakeBackCalled
    | RoundTakenBack
    | RoundExtended
    | TimeCalled
    | TableOpened
    | TablePaused
    | TableResumed
    | TableStopped
    | ResultReported
    | ResultChecked
    | TableFinished
    | TournamentPaused
    | TournamentResumed
    | Announced
    | AnnouncementWithdrawn
    | PenaltyGiven
    | ResultCorrected
    | EntrantDisqualified
    | EntrantReinstated
    | EndCalled
    | TournamentEnded
    | ClockSetBack
    | NothingChanged
)

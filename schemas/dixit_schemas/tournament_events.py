"""What a tournament's log holds. It has keys, never tokens, and none of it is sent to callers."""

from msgspec import Struct

from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import GameId, Key
from dixit_schemas.rules import RuleChoices
from dixit_schemas.tournament_results import EntrantId, Score, Stage
from dixit_schemas.tournament_setup import Setup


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


class RoundSeated(Event, frozen=True):
    """`rules` are those of each size of table.

    The tables count towards the rate of the adapter or address that `starter` stands for.
    """

    round: int
    stage: Stage
    tables: tuple[tuple[EntrantId, ...], ...]
    byes: tuple[EntrantId, ...]
    rules: dict[int, RuleChoices]
    seconds: int | None
    starter: str | None = None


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
    | EntrantAdded
    | EntrantEdited
    | EntrantsCleared
    | PlayersCheckedIn
    | EntrantCheckedIn
    | EntrantWithdrew
    | LinkReissued
    | LinkClaimed
    | RoundSeated
    | RoundExtended
    | TimeCalled
    | TableOpened
    | TablePaused
    | TableResumed
    | TableStopped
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

"""Everything that is known about a tournament. It is large, so the fold changes it in place."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from msgspec import Struct

from dixit_schemas.commands import AssignedSeat
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import GameId, Key
from dixit_schemas.names import name_key
from dixit_schemas.replies import Refused
from dixit_schemas.rules import RuleChoices
from dixit_schemas.subjects import OPERATOR
from dixit_schemas.tournament_events import TournamentEvent
from dixit_schemas.tournament_results import EntrantId, Score, Stage
from dixit_schemas.tournament_setup import Setup
from dixit_schemas.tournament_views import Announcement, Ruling
from dixit_tournament.rules.results import Correction, Penalty
from dixit_tournament.seating.tables import Round

Decision = list[TournamentEvent] | Refused


class Caller(Struct, frozen=True):
    adapter: str
    key: Key | None = None


@dataclass(slots=True)
class Entrant:
    """`issue` counts their links. `gone_at` is the number of the event by which they left."""

    id: EntrantId
    name: str
    name_key: str
    key: Key | None
    details: dict[str, str]
    adapter: str | None
    ref: str | None
    checked_in: bool
    issue: int = 1
    gone: Literal["withdrawn", "removed"] | None = None
    gone_at: int = 0
    has_played: bool = False


@dataclass(slots=True)
class SeatedTable:
    """`seats` are as they were at the seating, so that creating its game can be repeated exactly.

    `switched_at` is the number of the last event that paused or resumed it.
    """

    round: int
    number: int
    entrants: tuple[EntrantId, ...]
    seats: tuple[AssignedSeat, ...]
    rules: RuleChoices
    game: GameId | None = None
    paused: bool = False
    switched_at: int = 0
    stopped: bool = False
    scores: tuple[Score, ...] | None = None


@dataclass(slots=True)
class SeatedRound:
    number: int
    stage: Stage
    seating: Round
    tables: list[SeatedTable]
    table_of: dict[EntrantId, SeatedTable]
    playing: int
    began: datetime
    ends_at: datetime | None
    time_called: bool = False
    finished_at: datetime | None = None

    def table(self, number: int) -> SeatedTable | None:
        return self.tables[number - 1] if 1 <= number <= len(self.tables) else None


@dataclass(slots=True)
class Tournament:
    """Three event numbers say when something last changed.

    `bulletin` is what everyone should hear, `directed` what tables must be told, and `scored`
    what the standings are made from.
    """

    id: str
    name: str
    setup: Setup
    deck: DeckInfo
    secret: str
    organiser: Key
    created: datetime
    version: int = 1
    number: int = 1
    bulletin: int = 1
    directed: int = 1
    scored: int = 1

    entrants: dict[EntrantId, Entrant] = field(default_factory=dict)
    by_name: dict[str, Entrant] = field(default_factory=dict)
    by_appearance: dict[str, str] = field(default_factory=dict)
    by_key: dict[Key, Entrant] = field(default_factory=dict)
    rounds: list[SeatedRound] = field(default_factory=list)
    penalties: list[Penalty] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    announcements: list[Announcement] = field(default_factory=list)

    # How many have not left, and how many of those have checked in.
    staying: int = 0
    checked_in: int = 0
    paused_at: datetime | None = None
    end_called: bool = False
    ended_at: datetime | None = None

    @property
    def seed(self) -> str:
        return self.setup.seed or ""

    @property
    def playing(self) -> SeatedRound | None:
        return self.rounds[-1] if self.rounds and self.rounds[-1].playing else None

    @property
    def present(self) -> int:
        return self.checked_in if self.setup.check_in else self.staying

    def is_present(self, entrant: Entrant) -> bool:
        return not entrant.gone and (entrant.checked_in or not self.setup.check_in)

    def is_organiser(self, caller: Caller) -> bool:
        return caller.adapter == OPERATOR or caller.key == self.organiser

    def named(self, name: str) -> Entrant | None:
        return self.by_name.get(name_key(name))

    def round(self, number: int) -> SeatedRound | None:
        return self.rounds[number - 1] if 1 <= number <= len(self.rounds) else None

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
from dixit_schemas.tournament_commands import Origin
from dixit_schemas.tournament_events import HelperAdded, ResultReported, TournamentEvent
from dixit_schemas.tournament_results import EntrantId, Score, Stage
from dixit_schemas.tournament_setup import Needs, Setup
from dixit_schemas.tournament_views import Act, Announcement, Ruling
from dixit_tournament.rules.results import Correction, Penalty
from dixit_tournament.seating.tables import Round

Decision = list[TournamentEvent] | Refused


class Caller(Struct, frozen=True):
    adapter: str
    key: Key | None = None
    origin: Origin | None = None


@dataclass(slots=True, eq=False)
class Entrant:
    """`issue` counts their links. `key` is their `link`'s until that is claimed.

    `gone_at` and `keyed_at` are the numbers of the events by which they left, and last got a key or
    were put back. `drawn_as` is the name by which they are seated, and outlasts a renaming.
    A sign-up that is held back is `gone` too.
    """

    id: EntrantId
    name: str
    name_key: str
    key: Key | None
    details: dict[str, str]
    adapter: str | None
    ref: str | None
    checked_in: bool
    drawn_as: str
    link: Key | None
    source: str | None
    issue: int = 1
    claims: tuple[tuple[Key, datetime], ...] = ()
    keyed_at: int = 0
    disqualified: bool = False
    gone: Literal["withdrawn", "removed", "pending", "waiting"] | None = None
    gone_at: int = 0
    has_played: bool = False
    approved: bool = True
    needs: Needs = field(default_factory=Needs)
    member: str | None = None


@dataclass(slots=True)
class SeatedTable:
    """`seats` are as they were at the seating, so that creating its game can be repeated exactly.

    `switched_at` is the number of the last event that paused or resumed it, and `keyed_at` of the
    last that gave someone here a new key. `reports` are each player's latest since it last got a
    result, of `reported` in all. A result that is `checked` is an organiser's or scorekeeper's.
    """

    round: int
    number: int
    entrants: tuple[EntrantId, ...]
    seats: tuple[AssignedSeat, ...]
    rules: RuleChoices
    game: GameId | None = None
    paused: bool = False
    switched_at: int = 0
    keyed_at: int = 0
    stopped: bool = False
    scores: tuple[Score, ...] | None = None
    in_person: bool = False
    reports: dict[EntrantId, ResultReported] = field(default_factory=dict)
    reported: int = 0
    checked: bool = False
    doubt: str | None = None


@dataclass(slots=True)
class DrawnRound:
    """A round that has not begun, as of event `drawn_at`."""

    number: int
    stage: Stage
    seating: Round
    in_person: set[int]
    table_of: dict[EntrantId, int]
    drawn_at: int


@dataclass(slots=True)
class SeatedRound:
    """`seated_at` and `closed_at` are the numbers of its first and last events.

    Its `draw`, and the check-ins that its no-shows `lost`, come back if it is taken back.
    """

    number: int
    stage: Stage
    seating: Round
    tables: list[SeatedTable]
    table_of: dict[EntrantId, SeatedTable]
    playing: int
    began: datetime
    ends_at: datetime | None
    seated_at: int
    closed_at: int = 0
    time_called: bool = False
    finished_at: datetime | None = None
    starter: str | None = None
    boxes: int = 0
    draw: DrawnRound | None = None
    lost: list[EntrantId] = field(default_factory=list)
    taking_back: bool = False

    def table(self, number: int) -> SeatedTable | None:
        return self.tables[number - 1] if 1 <= number <= len(self.tables) else None


@dataclass(slots=True)
class Tournament:
    """Event numbers say when something last changed.

    `bulletin` is what everyone should hear, `directed` what some table must be told,
    `directed_all` what any may have to be, and `scored` what the standings are made from.
    `unsettled` is what a draw is made from. `by_link` has links' keys, and those that have claimed
    them. After a round is taken back, the next starts only `by_hand`, or at a new set time.
    """

    id: str
    name: str
    setup: Setup
    deck: DeckInfo
    secret: str
    organiser: Key
    created: datetime
    version: int
    number: int = 1
    bulletin: int = 1
    directed: int = 1
    directed_all: int = 1
    scored: int = 1
    adapter: str | None = None
    ref: str | None = None
    unsettled: int = 1

    entrants: dict[EntrantId, Entrant] = field(default_factory=dict)
    by_name: dict[str, Entrant] = field(default_factory=dict)
    by_appearance: dict[str, str] = field(default_factory=dict)
    by_key: dict[Key, Entrant] = field(default_factory=dict)
    by_link: dict[Key, Entrant] = field(default_factory=dict)
    by_source: dict[str, list[EntrantId]] = field(default_factory=dict)
    by_game: dict[GameId, SeatedTable] = field(default_factory=dict)
    rounds: list[SeatedRound] = field(default_factory=list)
    penalties: list[Penalty] = field(default_factory=list)
    corrections: dict[tuple[int, EntrantId], Correction] = field(default_factory=dict)
    rulings: list[tuple[Entrant, Ruling]] = field(default_factory=list)
    announcements: list[Announcement] = field(default_factory=list)
    helpers: dict[Key, HelperAdded] = field(default_factory=dict)
    waiting: list[EntrantId] = field(default_factory=list)
    seeds: tuple[EntrantId, ...] = ()
    draw: DrawnRound | None = None
    history: list[Act] = field(default_factory=list)
    taken_back: int = 0
    by_hand: bool = False

    # How many ever entered, how many have not left, and how many of those have checked in.
    entered: int = 0
    staying: int = 0
    checked_in: int = 0
    pending: int = 0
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

    def is_in_room(self, entrant: Entrant) -> bool:
        chosen = entrant.needs.in_person
        return entrant.key is not None and (self.setup.in_person if chosen is None else chosen)

    @property
    def draw_is_stale(self) -> bool:
        return bool(self.draw and self.draw.drawn_at < self.unsettled)

    def role_of(self, caller: Caller) -> str | None:
        if caller.adapter == OPERATOR or caller.key == self.organiser:
            return "organiser"
        return helper.role if (helper := self.helpers.get(caller.key or "")) else None

    def is_organiser(self, caller: Caller) -> bool:
        return self.role_of(caller) in ("organiser", "co-organiser")

    def named(self, name: str) -> Entrant | None:
        return self.by_name.get(name_key(name))

    def result(self, table: SeatedTable) -> list[Score]:
        """A finished table's scores, as corrected."""
        return [
            ruled.score if (ruled := self.corrections.get((table.round, x.entrant))) else x
            for x in table.scores or ()
        ]

    def signed_up_since(self, entrant: Entrant) -> list[EntrantId]:
        """This sign-up and the later ones from its address."""
        ids = self.by_source.get(entrant.source or "")
        return ids[ids.index(entrant.id) :] if ids else []

    def round(self, number: int) -> SeatedRound | None:
        return self.rounds[number - 1] if 1 <= number <= len(self.rounds) else None

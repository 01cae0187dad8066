"""What callers are told about a tournament. Nothing here has a field for a game's secrets."""

from datetime import datetime

from msgspec import Struct

from dixit_schemas.ids import GameId, PlayerId
from dixit_schemas.replies import Note, Refused
from dixit_schemas.tournament_results import Stage, Standing
from dixit_schemas.tournament_setup import Setup

NO_SUCH_TOURNAMENT = Refused("not_found", "There is no tournament with that id. Check the link.")


class TournamentAccepted(Struct, frozen=True, tag=True, omit_defaults=True):
    """The command is stored. `added` counts new entrants; `token` is for a caller who had none.

    `differences` name the rows of a roster that disagree with those who are in already.
    `notes` are the same, for those who show their own words.
    """

    tournament: str
    number: int
    added: int = 0
    token: str | None = None
    differences: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()


class Announcement(Struct, frozen=True):
    """A message from the organisers."""

    time: datetime
    text: str
    number: int = 0


class Ruling(Struct, frozen=True):
    """A `penalty` of so many points, or a `correction` to so many, or to a no-show, in a round.

    The other kinds are `disqualification` and `reinstatement`.
    """

    kind: str
    time: datetime
    name: str
    points: int | float
    reason: str
    round: int | None = None
    no_show: bool = False


class Claim(Struct, frozen=True):
    """The `times` at which an entrant's link was claimed.

    The caller's `token` is the `link` itself, that of the `latest` claim, or that of an `earlier`.
    """

    name: str
    token: str
    times: tuple[datetime, ...]


class EntrantView(Struct, frozen=True):
    """`status` is `expected` (not checked in), `present`, `withdrawn` or `removed`.

    `table` is theirs while it plays, and has a `game` once it is open. `same_address` counts this
    sign-up and the later ones from its address, for organisers.
    """

    name: str
    status: str
    bot: bool
    table: int | None
    game: GameId | None
    bye: bool
    standing: Standing | None = None
    disqualified: bool = False
    claims: int = 0
    same_address: int = 0


class TournamentView(Struct, frozen=True, tag=True, kw_only=True):
    """The tournament after event `number`. `phase` is `entry`, `playing`, `break` or `ended`.

    `bulletin` is the last event that concerned everyone, `rounds` counts every stage, `present`
    counts those who would be seated, and `obstacle` says why the next round cannot start.
    `rulings` are the latest: an organiser sees everyone's, and an entrant their own.
    `seed_hash` is the SHA-256 of the seed, unless that is so short that it would give it away.
    """

    tournament: str
    number: int
    bulletin: int
    time: datetime
    name: str
    setup: Setup
    deck: str
    phase: str
    paused_at: datetime | None
    round: int
    rounds: int
    stage: Stage | None
    next_stage: Stage | None
    entrants: int
    present: int
    signing_up: bool
    tables: int
    tables_playing: int
    round_ends_at: datetime | None
    time_called: bool
    next_round_at: datetime | None
    obstacle: str | None
    smallest_table: int = 3
    announcements: tuple[Announcement, ...]
    champion: str | None = None
    champion_by: str | None = None
    seed_hash: str | None = None

    organiser: bool = False
    you: EntrantView | None = None
    rulings: tuple[Ruling, ...] = ()
    claim: Claim | None = None


class SeatView(Struct, frozen=True):
    """`points` are the entrant's own, and `away` says that a bot is standing in.

    At a finished table, points and `place` are those that the standings count.
    """

    player: PlayerId
    name: str
    points: int = 0
    stand_in_points: int = 0
    no_show: bool = False
    away: bool = False
    awaited: bool = False
    place: int | None = None
    corrected: bool = False
    disqualified: bool = False


class TableView(Struct, frozen=True, kw_only=True):
    """`state` is `opening`, `playing`, `paused` or `finished`.

    The game is in its round `turn` and has had `turns_done` of at most `turns`. It has waited in
    this `phase` from `since` on. `trouble` says why it cannot be opened or read.
    """

    table: int
    game: GameId | None
    state: str
    seats: tuple[SeatView, ...]
    turn: int = 0
    turns_done: int = 0
    turns: int | None = None
    phase: str | None = None
    since: datetime | None = None
    deadline: datetime | None = None
    last_turn: bool = False
    trouble: str | None = None


class Link(Struct, frozen=True):
    """`token` is null if the host did not make it. Reissuing gives one that it did."""

    name: str
    token: str | None
    details: dict[str, str]


class StandingsPage(Struct, frozen=True, tag=True):
    """Some of `total` rows, as of event `number`."""

    number: int
    total: int
    rows: tuple[Standing, ...]
    final: bool
    tables_playing: int
    champion: str | None


class TablesPage(Struct, frozen=True, tag=True):
    """Some of a round's `total` tables."""

    number: int
    total: int
    rows: tuple[TableView, ...]
    round: int
    byes: tuple[str, ...]
    stage: Stage = "qualifying"


class EntrantsPage(Struct, frozen=True, tag=True):
    """Some of `total` entrants, in the order of entry."""

    number: int
    total: int
    rows: tuple[EntrantView, ...]


class LinksPage(Struct, frozen=True, tag=True):
    """Some of `total` people, in the order of entry. Bots have no link."""

    number: int
    total: int
    rows: tuple[Link, ...]

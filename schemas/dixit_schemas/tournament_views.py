"""What callers are told about a tournament. Nothing here has a field for a game's secrets."""

from datetime import datetime

from msgspec import Struct

from dixit_schemas.ids import GameId, PlayerId
from dixit_schemas.replies import Note, Refused
from dixit_schemas.tournament_results import Stage, Standing
from dixit_schemas.tournament_setup import Needs, Setup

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


class Helper(Struct, frozen=True):
    """Someone with a link of their own: a `co-organiser` or a `scorekeeper`."""

    name: str
    role: str


class Unmet(Struct, frozen=True, omit_defaults=True):
    """A need that the seating does not meet, and what it does instead.

    `apart`: the `names` share `table`, though all are of `group`, which has `people` for `tables`.
    `table`: one name is at `table`, and not at the `wanted` one. `online`: the `names` are in the
    room, but `table` plays online.
    """

    kind: str
    table: int
    names: tuple[str, ...]
    group: str = ""
    people: int = 0
    tables: int = 0
    wanted: int = 0


class Draw(Struct, frozen=True):
    """The next round's tables are known. A `stale` draw no longer fits the entrants or results."""

    round: int
    stage: Stage
    tables: int
    stale: bool


class Flag(Struct, frozen=True):
    """A table whose result is `missing`, `disputed` or `unlikely`."""

    round: int
    table: int
    why: str


class EntrantView(Struct, frozen=True):
    """`status` is `expected` (not checked in), `present`, `withdrawn` or `removed`.

    A sign-up may also be `pending` approval, or `waiting`, with its `place` on the waiting list.
    `table` is theirs while it plays, and has a `game` once it is open, unless it has a box. `drawn`
    is theirs in the draw. `same_address` counts this sign-up and the later ones from its address,
    for organisers.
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
    place: int | None = None
    drawn: int | None = None
    at_box: bool = False
    needs: Needs | None = None
    member: str | None = None


class TournamentView(Struct, frozen=True, tag=True, kw_only=True):
    """The tournament after event `number`. `phase` is `entry`, `playing`, `break` or `ended`.

    `bulletin` is the last event that concerned everyone, `rounds` counts every stage, `present`
    counts those who would be seated, and `obstacle` says why the next round cannot start.
    `rulings` are the latest: an organiser sees everyone's, and an entrant their own.
    `seed_hash` is the SHA-256 of the seed, unless that is so short that it would give it away.

    `boxes` counts the tables with a box in the draw, or else in the latest round. Sign-up is `full`
    at its cap. `role` is `organiser`, `co-organiser` or `scorekeeper`; they see up to 50 `flags`.
    Organisers also see `helpers`, how many of those present are `in_room`, and up to 50 needs that
    are `unmet` in the draw, or else in the round being played.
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
    draw: Draw | None = None
    boxes: int = 0
    full: bool = False
    waiting: int = 0
    pending: int = 0

    organiser: bool = False
    you: EntrantView | None = None
    rulings: tuple[Ruling, ...] = ()
    claim: Claim | None = None
    role: str | None = None
    in_room: int = 0
    helpers: tuple[Helper, ...] = ()
    flags: tuple[Flag, ...] = ()
    unmet: tuple[Unmet, ...] = ()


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


class Report(Struct, frozen=True):
    """The `points` that one player gives, in seat order; null is a no-show."""

    name: str
    points: tuple[int | None, ...]
    doubt: str | None
    yours: bool


class TableView(Struct, frozen=True, kw_only=True):
    """`state` is `drawn`, `opening`, `playing`, `paused` or `finished`.

    The game is in its round `turn` and has had `turns_done` of at most `turns`. It has waited in
    this `phase` from `since` on. `trouble` says why it cannot be opened or read,
    and `refusal` is the same with its code.

    A table `in_person` has no game. Its `result` is `awaited`, `missing`, `reported`, `disputed`,
    `unlikely`, `confirmed` or `entered`. `doubt` says what is unlikely: `nobody_scored`,
    `all_equal`, `places`, `too_high` or `far_apart`. Organisers get the code of its `slip`.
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
    refusal: Refused | None = None
    in_person: bool = False
    result: str | None = None
    doubt: str | None = None
    reports: tuple[Report, ...] = ()
    slip: str | None = None


class Link(Struct, frozen=True):
    """`token` is null if the host did not make it. Reissuing gives one that it did."""

    name: str
    token: str | None
    details: dict[str, str]


class Act(Struct, frozen=True, omit_defaults=True):
    """Who did what. `what` is the type of event `number`.

    `role` is `organiser`, `co-organiser`, `scorekeeper`, `operator`, `entrant`, `slip` (whoever had
    the table's slip, and said that they were `by`) or `host`. `points` go with `names`.
    """

    number: int
    time: datetime
    what: str
    role: str
    by: str | None = None
    round: int | None = None
    table: int | None = None
    names: tuple[str, ...] = ()
    points: tuple[int | float | None, ...] = ()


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


class HistoryPage(Struct, frozen=True, tag=True):
    """Some of `total` acts that bear on seating, results and helpers, the latest first."""

    number: int
    total: int
    rows: tuple[Act, ...]

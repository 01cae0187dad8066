"""Lists of games, and the health of services."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from dixit_schemas.ids import GameId

GameState = Literal["lobby", "playing", "paused", "ended"]


class IndexEntry(Struct, frozen=True, omit_defaults=True):
    """The host's own note about a game, which can be remade from the log.

    No commit lies before `first_sequence`, and events up to `published` have been on the feed.
    A game that is `awake` may have work to do or events to publish, so services load it when they
    start; any other needs nothing before `wake_at`.
    """

    game: GameId
    state: GameState
    created: datetime
    updated: datetime
    first_sequence: int
    published: int
    awake: bool
    wake_at: datetime | None = None
    players: tuple[str, ...] = ()
    adapters: tuple[str, ...] = ()
    adapter: str | None = None
    ref: str | None = None
    tournament: str | None = None
    paused: str | None = None
    ending: str | None = None
    erasures: int = 0


class GameSummary(Struct, frozen=True):
    """One of an adapter's games: `lobby`, `playing`, `paused` or `ended`.

    `latest` is the last event's number if the game has ended or is idle, and `stamp` is that of the
    last page. For a busy game both are null, and `updated` may lag.
    """

    game: GameId
    state: str
    created: datetime
    updated: datetime
    ref: str | None = None
    latest: int | None = None
    stamp: str | None = None


class GamesPage(Struct, frozen=True, tag=True):
    """Ask again with `cursor` until it is null. A game may be listed twice.

    On the first page, `restored` is when the host was last filled from a backup, if ever.
    """

    games: tuple[GameSummary, ...]
    cursor: str | None
    restored: datetime | None = None


class GameDeleted(Struct, frozen=True, tag=True):
    """The operator has deleted an unfinished game. It is no event: nothing of the game is left."""

    game: GameId


class Health(Struct, frozen=True, tag=True):
    """One instance of a service. It is `ready` while it follows the log, up to `sequence`.

    `lag` is the number of messages that it has yet to receive. `stuck` counts the games that it
    cannot read or work on; the game service adds those that have waited 30 seconds for a service.
    `sees_pictures` is for the bots alone.
    """

    service: str
    instance: str
    ready: bool
    sequence: int
    games: int
    lag: int | None = None
    stuck: int = 0
    sees_pictures: bool | None = None

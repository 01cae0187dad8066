"""The first line of a file that holds one game. Each line after it is a commit.

`events` is the number of the last event, so that a file that was cut off shows it.
"""

from msgspec import Struct

from dixit_schemas.ids import GameId


class GameExport(Struct, frozen=True, tag=True):
    """An operator's copy of a game's log, with all its secrets."""

    format: int
    game: GameId
    events: int


class GameRecord(Struct, frozen=True, tag=True):
    """A finished game, for anyone to verify. `seed_hash` is the one that was public all along."""

    format: int
    game: GameId
    events: int
    seed_hash: str

"""What an operator allows on a host."""

from msgspec import Struct

from dixit_schemas.ids import Key


class Policy(Struct, frozen=True, omit_defaults=True):
    """By default anyone may create games, there is no cap, and nothing is ever dropped.

    `create_key` is the key of the secret that callers with no credentials must give to create a
    game. A deserted game is paused because nobody plays it, or has long been left untouched.
    """

    create_key: Key | None = None
    max_live_games: int | None = None
    max_bytes: int | None = None
    keep_finished_seconds: int | None = None
    keep_deserted_seconds: int | None = None

"""What an operator allows on a host."""

from msgspec import Struct

from dixit_schemas.ids import Key


class Policy(Struct, frozen=True, omit_defaults=True):
    """By default anyone may create games, there is no cap, and no game is ever dropped.

    `create_key` is the key of the secret that callers with no credentials must give to create a
    game. A deserted game is paused because nobody plays it, or has long been left untouched.
    Unless `uploads` says, they are taken by a host that has neither a public address nor a key.
    `max_upload_bytes` is for one owner, and `max_deck_bytes` for all of the host's decks.
    """

    create_key: Key | None = None
    max_live_games: int | None = None
    max_bytes: int | None = None
    keep_finished_seconds: int | None = None
    keep_deserted_seconds: int | None = None
    uploads: bool | None = None
    max_upload_bytes: int | None = 500_000_000
    max_deck_bytes: int | None = 2_000_000_000
    keep_uploads_seconds: int | None = 90 * 86_400

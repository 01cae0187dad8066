"""A reader's place in the feed of all its games."""

from collections.abc import MutableMapping
from datetime import datetime

from msgspec import Struct

from dixit_schemas.ids import GameId


class Bookmark(Struct):
    """`feed` moves it. Store it, as with `msgspec.json.encode`, to go on from there another day.

    `seen` holds each game's last handled number. Games that ended before `since` are dealt with.
    """

    seen: MutableMapping[GameId, int] = {}
    since: datetime | None = None

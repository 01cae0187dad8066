"""A reader's place in one game, and in the feed of all its games."""

from collections.abc import MutableMapping
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from dixit_client._wire import Page
from dixit_schemas.ids import GameId


class Place(NamedTuple):
    """The last event that was handled. Its stamp tells it from another with the same number."""

    number: int = 0
    stamp: str | None = None

    @classmethod
    def after(cls, page: Page) -> "Place":
        return cls(page.events[-1].number if page.events else page.latest, page.stamp)

    def leads_to(self, page: Page) -> bool:
        """Whether the page holds the very next events of the same history."""
        return bool(page.events) and self == (page.events[0].number - 1, page.follows)


class Bookmark(Struct):
    """`feed` moves it. Store it, as with `msgspec.json.encode`, to go on from there another day.

    `seen` holds each game's last handled number, and `stamps` that event's stamp. Games that ended
    before `since` are dealt with. Clocks may differ, so a used bookmark also brings games that
    ended up to ten minutes before its first use.

    A place with no stamp, as in a plain `seen` dict or a bookmark of release 0.1, is judged as
    `dixit_schemas.adapters.Follow` describes.
    """

    seen: MutableMapping[GameId, int] = {}
    since: datetime | None = None
    stamps: dict[GameId, str] = {}

    def place(self, game: GameId) -> Place:
        number = self.seen.get(game)
        return Place(number, self.stamps.get(game)) if number else Place()

    def move(self, game: GameId, place: Place) -> None:
        self.seen[game] = place.number
        if place.stamp:
            self.stamps[game] = place.stamp
        else:
            self.stamps.pop(game, None)

    def forget(self, game: GameId) -> None:
        self.seen.pop(game, None)
        self.stamps.pop(game, None)

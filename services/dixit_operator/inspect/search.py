"""The games that changed last, among those that match, read from the index's newest end."""

from collections.abc import Iterable
from contextlib import aclosing
from datetime import datetime, timedelta
from unicodedata import combining, normalize

from msgspec import Struct

from dixit_bus.store.index import Index, Shelf
from dixit_schemas.ids import GameId
from dixit_schemas.listing import IndexEntry

_FIRST_WINDOW = 256
_STROKES = str.maketrans("łøđħ", "lodh")
_CLOCKS_MAY_DIFFER = timedelta(seconds=1)


class Wanted(Struct, frozen=True, kw_only=True):
    """`player` is any part of a name. `since` and `before` bound the time of the last change."""

    states: frozenset[str] = frozenset()
    player: str | None = None
    tournament: str | None = None
    since: datetime | None = None
    before: datetime | None = None

    def matches(self, entry: IndexEntry) -> bool:
        return (
            (not self.states or entry.state in self.states)
            and (not self.tournament or entry.tournament == self.tournament)
            and (not self.since or entry.updated >= self.since)
            and (not self.before or entry.updated < self.before)
            and (not self.player or _plain(self.player) in _plain("\n".join(entry.players)))
        )


def _plain(name: str) -> str:
    """As typed by someone whose keyboard has no accents."""
    letters = "".join(c for c in normalize("NFKD", name.casefold()) if not combining(c))
    return letters.translate(_STROKES)


class Listed(Struct, frozen=True):
    """`updated` is exact for a game that has ended or is idle, and may lag for a busy one."""

    game: GameId
    state: str
    players: tuple[str, ...]
    created: datetime
    updated: datetime
    adapter: str | None
    tournament: str | None
    ending: str | None


class Found(Struct, frozen=True):
    """The latest first. `more` says that the limit left some out."""

    games: tuple[Listed, ...]
    more: bool


async def find(index: Index, wanted: Wanted, limit: int | None) -> Found:
    most = None if limit is None else limit + 1
    entries = await _latest(index, "live", wanted, most)
    if not wanted.states or "ended" in wanted.states:
        entries += await _latest(index, "over", wanted, most)
    # A game that is just finishing stands on both shelves.
    games = _newest({entry.game: entry for entry in entries}.values(), most)
    listed = (
        Listed(g.game, g.state, g.players, g.created, g.updated, g.adapter, g.tournament, g.ending)
        for g in games[:limit]
    )
    return Found(tuple(listed), len(games) == most)


async def _latest(index: Index, shelf: Shelf, wanted: Wanted, most: int | None) -> list[IndexEntry]:
    """Ever wider windows from the end, until there are enough."""
    found: list[IndexEntry] = []
    end, width = await index.streams[shelf].last_sequence() + 1, _FIRST_WINDOW
    since = wanted.since
    while most and end > 1:
        start = max(end - width, 1)
        found = _newest(found + await _read(index, shelf, wanted, start, end), most)
        end, width = start, 4 * width
        if len(found) == most:
            since = found[-1].updated
        if since:
            break
    if end > 1:
        # An import or a rebuild writes old games last. But no entry is written before its game's
        # last change, so a later game than those found can only lie after this time.
        rest = await _read(index, shelf, wanted, since - _CLOCKS_MAY_DIFFER if since else 1, end)
        found = _newest(found + rest, most)
    return found


async def _read(
    index: Index, shelf: Shelf, wanted: Wanted, start: int | datetime, end: int
) -> list[IndexEntry]:
    found = []
    async with aclosing(index.scan(shelf, start)) as entries:
        async for following, entry in entries:
            if following > end:
                break
            if wanted.matches(entry):
                found.append(entry)
    return found


def _newest(entries: Iterable[IndexEntry], most: int | None) -> list[IndexEntry]:
    return sorted(entries, key=lambda entry: entry.updated, reverse=True)[:most]

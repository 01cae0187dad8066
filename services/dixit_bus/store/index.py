"""The index of games: a cache beside the log.

Unfinished games have a stream to themselves, so that starting up never reads about finished ones.
"""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from datetime import datetime
from typing import Literal

import structlog
from msgspec import DecodeError, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unreadable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_bus.store.log import partition
from dixit_schemas.ids import GameId
from dixit_schemas.listing import IndexEntry

Shelf = Literal["live", "over"]

_decode = json.Decoder(IndexEntry).decode
_log = structlog.get_logger()


class Index:
    def __init__(self, nc: Nats) -> None:
        self.streams: dict[Shelf, Stream] = {
            "live": Stream(nc, layout.LIVE),
            "over": Stream(nc, layout.OVER),
        }

    async def get(self, game: GameId) -> IndexEntry | None:
        """A damaged entry cannot be written over, so its game must wait for a rebuild."""
        try:
            return await self._find(game, Stream.last)
        except Unreadable as error:
            raise Unreadable(f"{error}. Run `dixit-host rebuild`") from error

    async def peek(self, game: GameId) -> IndexEntry | None:
        """Quicker, for those who will not write: it takes a damaged entry for none."""
        return await self._find(game, Stream.last_readable)

    async def _find(
        self, game: GameId, read: Callable[[Stream, str], Awaitable[Stored | None]]
    ) -> IndexEntry | None:
        # A finishing game is put on the second shelf before it leaves the first.
        for shelf, stream in self.streams.items():
            if stored := await read(stream, _subject(shelf, game)):
                return entry_in(stored)
        return None

    async def put(self, entry: IndexEntry) -> None:
        shelf: Shelf = "over" if entry.state == "ended" and not entry.awake else "live"
        await self.streams[shelf].put(_subject(shelf, entry.game), json.encode(entry))
        if shelf == "over":
            await self.remove(entry.game, "live")

    async def remove(self, game: GameId, shelf: Shelf) -> None:
        await self.streams[shelf].remove(_subject(shelf, game))

    async def scan(
        self, shelf: Shelf, start: int | datetime = 1
    ) -> AsyncGenerator[tuple[int, IndexEntry], None]:
        """Entries in the order of writing, each with the sequence to go on from."""
        async with aclosing(self.streams[shelf].scan(f"dixit.index.{shelf}.*.*", start)) as found:
            async for stored in found:
                if entry := entry_in(stored):
                    yield stored.sequence + 1, entry


def _subject(shelf: Shelf, game: GameId) -> str:
    return f"dixit.index.{shelf}.{partition(game)}.{game}"


def entry_in(stored: Stored) -> IndexEntry | None:
    try:
        return _decode(stored.data)
    except (DecodeError, UnicodeError) as error:
        _log.error("index entry is unreadable", subject=stored.subject, error=str(error))
        return None

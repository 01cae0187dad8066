"""Going along a shelf of the index, oldest entry first, at a cost that history does not raise."""

from collections.abc import AsyncIterator
from datetime import datetime, timedelta
from typing import get_args

from msgspec import Struct

from dixit_bus.store.index import Index, Shelf, entry_in
from dixit_bus.store.settings import LOCAL, Settings
from dixit_schemas.listing import IndexEntry

PLACES = f"{LOCAL}janitor."
# A game imported from a machine with a wrong clock must not hold up all those behind it.
_FAR_AHEAD = timedelta(days=1)


class _Place(Struct):
    sequence: int = 1


async def aged(
    index: Index, shelf: Shelf, time: datetime, age: timedelta, start: int = 1
) -> AsyncIterator[tuple[int, IndexEntry]]:
    """Entries with their sequences, up to the first that is not yet that old."""
    while stored := await index.streams[shelf].next(">", start):
        start = stored.sequence + 1
        entry = entry_in(stored)
        if entry and entry.updated - time < _FAR_AHEAD:
            if time - entry.updated < age:
                return
            yield stored.sequence, entry


async def newly_aged(
    index: Index, settings: Settings, shelf: Shelf, time: datetime, age: timedelta
) -> AsyncIterator[IndexEntry]:
    """The same, from where any instance last got to. An entry counts once the next is asked for."""
    place = await settings.get(PLACES + shelf, _Place) or _Place()
    # A place beyond the end belongs to a stream that has since been made anew.
    if place.sequence > await index.streams[shelf].last_sequence() + 1:
        place = _Place()
    async for sequence, entry in aged(index, shelf, time, age, place.sequence):
        yield entry
        await settings.put(PLACES + shelf, _Place(sequence + 1))


async def forget_places(settings: Settings) -> None:
    for shelf in get_args(Shelf):
        await settings.put(PLACES + shelf, _Place())

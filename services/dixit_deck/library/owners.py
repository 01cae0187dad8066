"""What each owner has uploaded: their decks, and the pictures of the one that they are making."""

from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from datetime import datetime, timedelta

from msgspec import Struct, json
from msgspec.structs import replace

from dixit_bus.connection import Connection
from dixit_bus.errors import Conflict
from dixit_bus.store.settings import SETTINGS, Settings
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import CardId, DeckId, Key, content_id

KEEP_DRAFT = timedelta(days=7)
_PREFIX = f"{SETTINGS}uploads."


class Upload(Struct, frozen=True):
    """`used` is when it was made, or last chosen for a table."""

    info: DeckInfo
    size: int
    used: datetime


class Owned(Struct, frozen=True):
    """`draft` has each picture's size in bytes, and `drafted` is when the last one came."""

    decks: tuple[Upload, ...] = ()
    draft: dict[CardId, int] = {}
    drafted: datetime | None = None

    @property
    def size(self) -> int:
        return sum(deck.size for deck in self.decks) + sum(self.draft.values())

    @property
    def infos(self) -> list[DeckInfo]:
        return [deck.info for deck in self.decks]

    def without(self, deck: DeckId) -> "Owned":
        return replace(self, decks=tuple(kept for kept in self.decks if kept.info.id != deck))

    def after_use(self, decks: set[DeckId], time: datetime) -> "Owned":
        used = (replace(d, used=time) if d.info.id in decks else d for d in self.decks)
        return replace(self, decks=tuple(used))

    def unexpired(self, time: datetime, keep: timedelta | None) -> "Owned":
        decks = tuple(deck for deck in self.decks if keep is None or time - deck.used < keep)
        fresh = self.drafted and time - self.drafted < KEEP_DRAFT
        return replace(self, decks=decks) if fresh else Owned(decks)


def owner_id(key: Key) -> str:
    """Not the key itself, which the log holds beside a player's name."""
    return content_id(f"uploads {key}".encode())


class Owners:
    """An owner's id must have been validated: it becomes part of a subject."""

    def __init__(self, nc: Connection) -> None:
        self._stream = Settings(nc).stream

    async def get(self, owner: str) -> Owned:
        return (await self._read(owner))[0]

    async def all(self) -> AsyncIterator[tuple[str, Owned]]:
        for subject in await self._stream.subjects(f"{_PREFIX}*"):
            owner = subject.removeprefix(_PREFIX)
            yield owner, await self.get(owner)

    async def change(self, owner: str, change: Callable[[Owned], Owned]) -> None:
        while True:
            before, sequence = await self._read(owner)
            after = change(before)
            if after == before:
                return
            with suppress(Conflict):
                sequence = await self._stream.append(_PREFIX + owner, json.encode(after), sequence)
                if not (after.decks or after.draft):
                    await self._stream.delete(sequence)
                return

    async def _read(self, owner: str) -> tuple[Owned, int]:
        last = await self._stream.last(_PREFIX + owner)
        return (json.decode(last.data, type=Owned), last.sequence) if last else (Owned(), 0)

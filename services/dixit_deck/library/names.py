"""The names under which a host offers its own decks. Every instance reads the same list."""

from collections.abc import Callable, Sequence

from msgspec import Struct, json

from dixit_bus.connection import Connection
from dixit_bus.errors import Conflict
from dixit_bus.store.settings import Settings
from dixit_deck.library.errors import DeckError
from dixit_deck.library.packing import BUILT_IN_FOLDERS
from dixit_schemas import limits
from dixit_schemas.decks import DeckInfo
from dixit_schemas.ids import CONTENT_ID
from dixit_schemas.names import name_key
from dixit_text.names import alphabetical, look_alike, looks_blank

MOST_DECKS = 200
_SUBJECT = "dixit.settings.decks"


class _Stored(Struct, frozen=True):
    decks: tuple[DeckInfo, ...] = ()


def tidy_name(typed: str) -> str:
    """Raises `DeckError` unless an own deck can be called this."""
    name = " ".join(typed.split())
    if looks_blank(name) or len(name) > limits.NAME_CHARACTERS:
        raise DeckError(f"A deck's name has 1 to {limits.NAME_CHARACTERS} characters.", "deck_name")
    # Joiners hold emoji and some scripts together.
    if not name.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise DeckError("A deck's name cannot hold control characters.", "deck_name")
    is_taken = any(look_alike(name, built_in) for built_in in BUILT_IN_FOLDERS)
    if is_taken or CONTENT_ID.fullmatch(name_key(name)):
        message = f"“{name}” would be mistaken for another deck. Choose another name."
        raise DeckError(message, "deck_name")
    return name


def among(decks: Sequence[DeckInfo], name_or_id: str) -> DeckInfo | None:
    wanted = name_key(name_or_id)
    return next((deck for deck in decks if wanted in (deck.id, name_key(deck.name))), None)


class Shelf:
    def __init__(self, nc: Connection) -> None:
        self._stream = Settings(nc).stream

    async def decks(self) -> tuple[DeckInfo, ...]:
        return (await self._read())[0]

    async def put(self, deck: DeckInfo) -> DeckInfo | None:
        """Returns the deck that had this name until now."""
        return await self._swap(deck.name, lambda others: [*others, deck])

    async def remove(self, name_or_id: str) -> DeckInfo | None:
        return await self._swap(name_or_id, lambda others: others)

    async def _swap(
        self, name_or_id: str, change: Callable[[list[DeckInfo]], list[DeckInfo]]
    ) -> DeckInfo | None:
        while True:
            before, sequence = await self._read()
            old = among(before, name_or_id)
            after = change([deck for deck in before if deck is not old])
            if len(after) > MOST_DECKS:
                raise DeckError(f"A host offers up to {MOST_DECKS} own decks. Remove one first.")
            stored = _Stored(tuple(sorted(after, key=lambda deck: alphabetical(deck.name))))
            try:
                await self._stream.append(_SUBJECT, json.encode(stored), sequence)
            except Conflict:
                continue
            return old

    async def _read(self) -> tuple[tuple[DeckInfo, ...], int]:
        last = await self._stream.last(_SUBJECT)
        return (json.decode(last.data, type=_Stored).decks, last.sequence) if last else ((), 0)

"""Decks in JetStream's object store, where every instance finds them.

Decks and pictures are stored under their content's id and never change, so a game outlives its
deck's name, and an upgrade of the built-in deck.
"""

from collections.abc import Callable

from cachetools import LRUCache
from msgspec import json

from dixit_bus.connection import Connection
from dixit_bus.store.objects import Objects
from dixit_deck.library.names import Shelf, among
from dixit_deck.library.packing import Pack
from dixit_schemas.decks import Deck, DeckInfo
from dixit_schemas.ids import CONTENT_ID, CardId, DeckId

_CACHED_BYTES = 32 * 2**20


class Library:
    def __init__(self, nc: Connection, built_in: Pack, replicas: int = 1) -> None:
        self.shelf = Shelf(nc)
        self._objects = Objects(nc, replicas)
        self._built_in = built_in
        self._decks: LRUCache[DeckId, Deck] = LRUCache(32)
        self._pictures: LRUCache[CardId, bytes] = LRUCache(_CACHED_BYTES, len)

    async def keep(self, pack: Pack, progress: Callable[[], None] = lambda: None) -> None:
        """The list of cards goes in last, so a deck that can be found is whole."""
        name = f"deck/{pack.deck.info.id}"
        if pack is self._built_in and await self._objects.has(name):
            return
        for card, picture in pack.pictures.items():
            if not await self._objects.has(f"picture/{card}"):
                await self._objects.put(f"picture/{card}", picture)
            progress()
        await self._objects.put(name, json.encode(pack.deck))

    async def offered(self) -> list[DeckInfo]:
        return [self._built_in.deck.info, *await self.shelf.decks()]

    async def find(self, name_or_id: str | None) -> Deck | None:
        """A deck under its present name. A removed or replaced one still answers to its id."""
        if name_or_id is None or among([self._built_in.deck.info], name_or_id):
            return self._built_in.deck
        named = among(await self.shelf.decks(), name_or_id)
        deck = await self._stored(named.id if named else name_or_id)
        return Deck(named, deck.cards) if named and deck else deck

    async def content(self, name_or_id: str) -> Deck | None:
        """Like `find`, for those who need no name: an id costs no look at the shelf."""
        return await self._stored(name_or_id) or await self.find(name_or_id)

    async def picture(self, deck: Deck, card: CardId) -> bytes | None:
        if all(card != known.id for known in deck.cards):
            return None
        picture = self._built_in.pictures.get(card) or self._pictures.get(card)
        if picture is None and (picture := await self._objects.get(f"picture/{card}")):
            self._pictures[card] = picture
        return picture

    async def _stored(self, id: str) -> Deck | None:
        if id == self._built_in.deck.info.id:
            return self._built_in.deck
        if not CONTENT_ID.fullmatch(id):
            return None
        if id not in self._decks and (stored := await self._objects.get(f"deck/{id}")):
            self._decks[id] = json.decode(stored, type=Deck)
        return self._decks.get(id)

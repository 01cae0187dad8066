"""Decks in JetStream's object store, where every instance finds them.

Decks and pictures are stored under their content's id and never change, so a game outlives its
deck's name, and an upgrade of a built-in deck.
"""

from collections.abc import Callable, Sequence

from cachetools import TTLCache
from msgspec import json

from dixit_bus.clock import elapsed
from dixit_bus.connection import Connection
from dixit_bus.store.objects import Objects
from dixit_deck.library.mixing import mixture
from dixit_deck.library.names import Shelf, among
from dixit_deck.library.owners import Owners
from dixit_deck.library.packing import Pack
from dixit_schemas.decks import Deck, DeckInfo
from dixit_schemas.ids import CONTENT_ID, CardId, DeckId

_CACHED_BYTES = 32 * 2**20
# In case this instance missed the news that something was deleted.
_CACHED_SECONDS = 600


async def keep_mixture(objects: Objects, info: DeckInfo) -> None:
    """Only its parts' ids are stored. Its cards are found through them."""
    await objects.put(f"mixture/{info.id}", json.encode(info))


class Library:
    def __init__(self, nc: Connection, built_ins: Sequence[Pack], replicas: int = 1) -> None:
        """The first of `built_ins` is the default."""
        self.shelf, self.owners = Shelf(nc), Owners(nc)
        self.default = built_ins[0].deck.info
        self.objects = Objects(nc, replicas)
        self._built_ins = {pack.deck.info.id: pack for pack in built_ins}
        self._built_in_infos = [pack.deck.info for pack in built_ins]
        self._decks = TTLCache[DeckId, Deck](32, _CACHED_SECONDS, elapsed)
        self._pictures = TTLCache[CardId, bytes](_CACHED_BYTES, _CACHED_SECONDS, elapsed, len)

    async def keep(self, pack: Pack, progress: Callable[[], None] = lambda: None) -> None:
        """The list of cards goes in last, so a deck that can be found is whole."""
        name = f"deck/{pack.deck.info.id}"
        if pack is self._built_ins.get(pack.deck.info.id) and await self.objects.has(name):
            return
        for card, picture in pack.pictures.items():
            # Even one that is there already, since a purge spares only what is newly written.
            await self.objects.put(f"picture/{card}", picture)
            progress()
        await self.objects.put(name, json.encode(pack.deck))

    def forget(self) -> None:
        self._decks.clear()
        self._pictures.clear()

    async def offered(self) -> list[DeckInfo]:
        return [*self._built_in_infos, *await self.shelf.decks()]

    async def find(self, name_or_id: str | None) -> Deck | None:
        """A deck under its present name. A removed or replaced one still answers to its id."""
        if name_or_id is None:
            name_or_id = self.default.id
        if built_in := among(self._built_in_infos, name_or_id):
            return self._built_ins[built_in.id].deck
        named = among(await self.shelf.decks(), name_or_id)
        deck = await self._stored(named.id if named else name_or_id)
        return Deck(named, deck.cards) if named and deck else deck

    async def content(self, name_or_id: str) -> Deck | None:
        """Like `find`, for those who need no name: an id costs no look at the shelf."""
        return await self._stored(name_or_id) or await self.find(name_or_id)

    async def picture(self, deck: Deck, card: CardId) -> bytes | None:
        if deck.info.taken_down or all(card != known.id for known in deck.cards):
            return None
        if deck.info.parts:
            for id in deck.info.parts:
                if (part := await self._stored(id)) and (found := await self.picture(part, card)):
                    return found
            return None
        if built_in := self._built_ins.get(deck.info.id):
            return built_in.pictures[card]
        picture = self._pictures.get(card)
        if picture is None and (picture := await self.objects.get(f"picture/{card}")):
            self._pictures[card] = picture
        return picture

    async def _stored(self, id: str) -> Deck | None:
        if id in self._built_ins:
            return self._built_ins[id].deck
        if not CONTENT_ID.fullmatch(id):
            return None
        if (deck := self._decks.get(id)) is None and (deck := await self._read(id)):
            self._decks[id] = deck
        return deck

    async def _read(self, id: str) -> Deck | None:
        if stored := await self.objects.get(f"deck/{id}"):
            return json.decode(stored, type=Deck)
        if (stored := await self.objects.get(f"mixture/{id}")) is None:
            return None
        info = json.decode(stored, type=DeckInfo)
        parts = [part for id in info.parts if (part := await self._stored(id))]
        return Deck(info, mixture(parts).cards) if len(parts) == len(info.parts) else None

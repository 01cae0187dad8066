"""Decks in JetStream's object store, where every instance finds them.

Decks and pictures are stored under their content's id and never change, so a game outlives its
deck's name, and an upgrade of the built-in deck.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import nats.errors
import nats.js.errors
from cachetools import LRUCache
from msgspec import json
from nats.aio.client import Client as Nats
from nats.js.object_store import ObjectStore

from dixit_bus.errors import Unavailable
from dixit_deck.library.names import Shelf, among
from dixit_deck.library.packing import Pack
from dixit_schemas.decks import Deck, DeckInfo
from dixit_schemas.ids import CONTENT_ID, CardId, DeckId

BUCKET = "DIXIT_DECKS"
_CACHED_BYTES = 32 * 2**20
_READ_SECONDS = 20


@contextmanager
def _reaching_store() -> Iterator[None]:
    try:
        yield
    except (nats.errors.Error, TimeoutError) as error:
        raise Unavailable(f"the deck store did not answer ({error})") from error


class Library:
    def __init__(self, store: ObjectStore, shelf: Shelf, built_in: Pack) -> None:
        self.shelf = shelf
        self._store = store
        self._built_in = built_in
        self._decks: LRUCache[DeckId, Deck] = LRUCache(32)
        self._pictures: LRUCache[CardId, bytes] = LRUCache(_CACHED_BYTES, len)

    @classmethod
    async def open(cls, nc: Nats, built_in: Pack, replicas: int = 1) -> "Library":
        js = nc.jetstream()
        with _reaching_store():
            try:
                store = await js.object_store(BUCKET)
            except nats.js.errors.BucketNotFoundError:
                store = await js.create_object_store(BUCKET, replicas=replicas)
        return cls(store, Shelf(nc), built_in)

    async def keep(self, pack: Pack, progress: Callable[[], None] = lambda: None) -> None:
        """The list of cards goes in last, so a deck that can be found is whole."""
        name = f"deck/{pack.deck.info.id}"
        with _reaching_store():
            if await self._has(name):
                return
            for card, picture in pack.pictures.items():
                if not await self._has(f"picture/{card}"):
                    await self._store.put(f"picture/{card}", picture)
                progress()
            await self._store.put(name, json.encode(pack.deck))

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
        if picture is None and (picture := await self._get(f"picture/{card}")):
            self._pictures[card] = picture
        return picture

    async def _stored(self, id: str) -> Deck | None:
        if id == self._built_in.deck.info.id:
            return self._built_in.deck
        if not CONTENT_ID.fullmatch(id):
            return None
        if id not in self._decks and (stored := await self._get(f"deck/{id}")):
            self._decks[id] = json.decode(stored, type=Deck)
        return self._decks.get(id)

    async def _has(self, name: str) -> bool:
        try:
            await self._store.get_info(name)
        except nats.js.errors.NotFoundError:
            return False
        return True

    async def _get(self, name: str) -> bytes | None:
        with _reaching_store():
            try:
                # nats-py would wait for ever for a chunk that an outage lost.
                async with asyncio.timeout(_READ_SECONDS):
                    return (await self._store.get(name)).data
            except nats.js.errors.NotFoundError:
                return None

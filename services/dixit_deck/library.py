"""Decks in JetStream's object store, where every instance finds them.

Decks and pictures are stored under their content's id and never change, so a game outlives its
deck's name, and an upgrade of the built-in deck.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import nats.errors
import nats.js.errors
from cachetools import LRUCache
from msgspec import json
from nats.aio.client import Client as Nats
from nats.js.object_store import ObjectStore

from dixit_bus.errors import Unavailable
from dixit_deck.packing import BUILT_IN, Pack
from dixit_schemas.decks import Deck, DeckInfo
from dixit_schemas.ids import CONTENT_ID, CardId, DeckId

BUCKET = "DIXIT_DECKS"


@contextmanager
def _reaching_store() -> Iterator[None]:
    try:
        yield
    except nats.errors.Error as error:
        raise Unavailable(f"the deck store did not answer ({error})") from error


class Library:
    def __init__(self, store: ObjectStore, built_in: Pack) -> None:
        self._store = store
        self._built_in = built_in
        self._decks: LRUCache[DeckId, Deck] = LRUCache(32)

    @classmethod
    async def open(cls, nc: Nats, built_in: Pack, replicas: int = 1) -> "Library":
        js = nc.jetstream()
        with _reaching_store():
            try:
                store = await js.object_store(BUCKET)
            except nats.js.errors.BucketNotFoundError:
                store = await js.create_object_store(BUCKET, replicas=replicas)
        return cls(store, built_in)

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
        return [self._built_in.deck.info]

    async def find(self, name_or_id: str | None) -> Deck | None:
        if name_or_id in (None, BUILT_IN, self._built_in.deck.info.id):
            return self._built_in.deck
        if name_or_id is None or not CONTENT_ID.fullmatch(name_or_id):
            return None
        if name_or_id not in self._decks and (stored := await self._get(f"deck/{name_or_id}")):
            self._decks[name_or_id] = json.decode(stored, type=Deck)
        return self._decks.get(name_or_id)

    async def picture(self, deck: Deck, card: CardId) -> bytes | None:
        if all(card != known.id for known in deck.cards):
            return None
        return self._built_in.pictures.get(card) or await self._get(f"picture/{card}")

    async def _has(self, name: str) -> bool:
        try:
            await self._store.get_info(name)
        except nats.js.errors.NotFoundError:
            return False
        return True

    async def _get(self, name: str) -> bytes | None:
        with _reaching_store():
            try:
                return (await self._store.get(name)).data
            except nats.js.errors.NotFoundError:
                return None

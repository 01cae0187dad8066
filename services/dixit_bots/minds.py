"""Choosing moves with the best reading of a deck that is ready, never waiting for the model."""

import asyncio
import threading
import time
from collections.abc import Callable, Container
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, TypeVar

import structlog
from cachetools import LRUCache

from dixit_bots.choosing import choose
from dixit_bots.reading import Reading
from dixit_bots.words import Words
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Client, RefusedError
from dixit_schemas.commands import Move
from dixit_schemas.ids import DeckId
from dixit_schemas.views import View

if TYPE_CHECKING:
    from dixit_bots.model import Model, Vector

T = TypeVar("T")

_CARDS_KEPT_BY_WORDS = 20_000
_CARDS_KEPT_BY_MEANING = 6_000
_TEXTS_KEPT = 4_096
_SECONDS_BETWEEN_TRIES = 600
_log = structlog.get_logger()


class Minds:
    """`source` names the model, or is None for none. It is loaded when it is first needed."""

    def __init__(self, client: Client, source: str | None) -> None:
        self._client = client
        self._source = source
        self._by_words = _shelf(_CARDS_KEPT_BY_WORDS)
        self._by_meaning = _shelf(_CARDS_KEPT_BY_MEANING)
        self._fetching = asyncio.Lock()
        self._embed: Callable[[str], Vector] | None = None
        self._next_try = 0.0
        self._studies = Tasks()
        self._thread = ThreadPoolExecutor(1, "model")
        self._chance = Random()

    def understands(self, deck: DeckId) -> bool:
        return deck in self._by_meaning

    def prepare(self, deck: DeckId) -> None:
        """Begin to study a deck that bots will play, unless another is being studied."""
        known = self._by_words.get(deck)
        if self.understands(deck) or (known and not known.has_words):
            return
        if self._source and not self._studies and time.monotonic() >= self._next_try:
            self._studies.start(self._study(self._source, deck))

    async def choose(self, view: View, told: Container[str]) -> list[Move]:
        if meaning := self._by_meaning.get(view.deck):
            try:
                return await self._aside(lambda: choose(view, meaning, told, self._chance))
            except Exception:
                _log.exception("the model failed, so this move goes by words", game=view.game)
        reading = self._by_words.get(view.deck) or await self._read(view.deck)
        return choose(view, reading, told, self._chance)

    async def aclose(self) -> None:
        await self._studies.aclose()
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _read(self, deck: DeckId) -> Reading:
        async with self._fetching:
            if deck not in self._by_words:
                cards = (await self._client.deck(deck)).cards
                self._by_words[deck] = await asyncio.to_thread(lambda: Reading(cards, Words(cards)))
            return self._by_words[deck]

    async def _study(self, source: str, deck: DeckId) -> None:
        try:
            reading = await self._read(deck)
            if not reading.has_words:
                return
            cards = list(reading.cards.values())
            self._embed = self._embed or await self._load(source)
            from dixit_bots.meaning import Meaning

            meaning = Meaning(self._embed)
            # A card at a time, so that moves with other decks get their turn in the thread.
            for card in cards:
                await self._aside(meaning.study, card)
            self._by_meaning[deck] = await self._aside(Reading, cards, meaning)
            _log.info("bots go by meaning", deck=deck, model=source)
        except RefusedError as error:
            _log.debug("the deck cannot be studied yet", deck=deck, code=error.code)
        except ImportError as error:
            self._source = None
            _log.warning("bots go by words: install dixit-host[bots] for more", error=str(error))
        except Exception as error:
            self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
            _log.warning("bots go by words: the model did not load", model=source, error=str(error))

    async def _load(self, source: str) -> Callable[[str], "Vector"]:
        model = await self._aside(_import_model)
        files = await _abandonable(lambda: model.fetch(source))
        return lru_cache(_TEXTS_KEPT)((await self._aside(model, *files)).embed)

    async def _aside(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._thread.submit(work, *arguments))


def _shelf(cards: int) -> LRUCache[DeckId, Reading]:
    return LRUCache(cards, lambda reading: len(reading.cards))


def _import_model() -> type["Model"]:
    from dixit_bots.model import Model

    return Model


async def _abandonable(work: Callable[[], T]) -> T:
    """Python waits for a pool's threads before it exits, and a download can hang for minutes."""
    result = Future[T]()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)

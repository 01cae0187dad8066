"""Studying, in the background, the decks that bots will play: their words, then their pictures."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import structlog
from cachetools import LRUCache

from dixit_bots import loading
from dixit_bots.reading import Reading, Sense
from dixit_bots.words import Words
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Client, RefusedError
from dixit_schemas.decks import Card
from dixit_schemas.ids import DeckId

T = TypeVar("T")

_CARDS_KEPT = 6_000
_DECKS_AT_ONCE = 4
_log = structlog.get_logger()


@dataclass
class _Study:
    size: int
    reading: Reading | None = None
    again_at: float = 0


class Studying:
    def __init__(
        self,
        client: Client,
        read: Callable[[DeckId], Awaitable[Reading]],
        words: str | None,
        pictures: str | None,
    ) -> None:
        self._client, self._read = client, read
        self._reader = loading.Lazy(loading.reader, words, "bots")
        self._seer = loading.Lazy(loading.seer, pictures, "vision")
        self._studies = LRUCache[DeckId, _Study](_CARDS_KEPT, lambda study: study.size)
        self._under_way: set[DeckId] = set()
        self._tasks = Tasks()
        self._thread = ThreadPoolExecutor(1, "studies")

    @property
    def sees_pictures(self) -> bool:
        return self._seer.wanted and not self._seer.failed

    def reading(self, deck: DeckId) -> Reading | None:
        """None until a model has something to add to the words."""
        return study.reading if (study := self._studies.get(deck)) else None

    def is_busy_with(self, deck: DeckId) -> bool:
        return deck in self._under_way

    def begin(self, deck: DeckId) -> None:
        """Unless it is done, or too many are under way: the game's next event asks again."""
        study = self._studies.get(deck)
        due = not (self.is_busy_with(deck) or (study and time.monotonic() < study.again_at))
        wanted = self._reader.wanted or self._seer.wanted
        if due and wanted and len(self._under_way) < _DECKS_AT_ONCE:
            self._under_way.add(deck)
            self._tasks.start(self._study(deck))

    async def aclose(self) -> None:
        await self._tasks.aclose()
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _study(self, deck: DeckId) -> None:
        try:
            cards = list((await self._read(deck)).cards.values())
            study = self._studies.setdefault(deck, _Study(len(cards)))
            study.again_at = time.monotonic() + loading.SECONDS_BETWEEN_TRIES
            senses: list[Sense] = [await self._aside(Words, cards)]
            if meaning := await self._meaning(cards):
                senses = [await self._aside(Words, cards, True), meaning]
                study.reading = await self._aside(Reading, cards, *senses)
                _log.info("bots understand a deck's words", deck=deck)
            await self._see(deck, cards, study, senses)
            if not (self._reader.failed or self._seer.failed):
                study.again_at = math.inf
        except RefusedError as error:
            if unfinished := self._studies.get(deck):
                unfinished.again_at = 0
            _log.debug("the deck cannot be studied yet", deck=deck, code=error.code)
        except Exception:
            _log.exception("a deck's study failed", deck=deck)
        finally:
            self._under_way.remove(deck)

    async def _meaning(self, cards: Sequence[Card]) -> Sense | None:
        has_words = any(card.caption or card.themes or card.clues for card in cards)
        if not (has_words and (student := await self._reader.get())):
            return None
        from dixit_bots.meaning import Meaning, texts_of

        # A card at a time, so that other decks get their turn in the thread.
        studied = {
            card: await self._aside(student.read, texts)
            for card in cards
            if (texts := list(texts_of(card).values()))
        }
        await self._aside(student.studies.prune)
        return await self._aside(Meaning, student.hear, studied) if studied else None

    async def _see(
        self, deck: DeckId, cards: Sequence[Card], study: _Study, senses: Sequence[Sense]
    ) -> None:
        if not (student := await self._seer.get()):
            return
        from dixit_bots.sight import Sight

        # Each card counts as soon as it has been seen.
        sight = Sight(student)
        study.reading = await self._aside(lambda: Reading(cards, *senses, sight=sight))
        for card in cards:
            if not await self._aside(sight.recall, card):
                picture = await self._client.picture(deck, card.id)
                await self._aside(sight.look, card, picture.data)
        await self._aside(student.studies.prune)
        _log.info("bots have seen a deck's pictures", deck=deck)

    async def _aside(self, work: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._thread.submit(work, *arguments))

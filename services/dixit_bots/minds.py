"""Choosing moves with the best reading of a deck that is ready, never waiting for a model."""

import asyncio
from collections.abc import Container
from concurrent.futures import ThreadPoolExecutor
from random import Random

import structlog
from cachetools import LRUCache
from msgspec.structs import replace

from dixit_bots.choosing import choose
from dixit_bots.reading import Reading
from dixit_bots.studying import Studying
from dixit_bots.words import Words
from dixit_client import Client
from dixit_schemas.commands import GiveClue, Move
from dixit_schemas.ids import CardId, DeckId
from dixit_schemas.views import View

_CARDS_KEPT = 20_000
_LONGEST_THOUGHT_SECONDS = 2
_log = structlog.get_logger()


class Minds:
    """`words` and `pictures` name the models, or are None. Each loads when it is first needed."""

    def __init__(self, client: Client, words: str | None, pictures: str | None = None) -> None:
        self.studying = Studying(client, self._read, words, pictures)
        self._client = client
        self._by_words = LRUCache[DeckId, Reading](_CARDS_KEPT, lambda deck: len(deck.cards))
        self._captions = LRUCache[tuple[DeckId, str], dict[CardId, str]](_CARDS_KEPT, len)
        self._fetching = asyncio.Lock()
        self._thread = ThreadPoolExecutor(1, "moves")
        self._chance = Random()

    async def choose(self, view: View, told: Container[str]) -> list[Move]:
        return [await self._explained(view, move) for move in await self._moves(view, told)]

    async def aclose(self) -> None:
        await self.studying.aclose()
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _moves(self, view: View, told: Container[str]) -> list[Move]:
        if studied := self.studying.reading(view.deck):
            try:
                async with asyncio.timeout(_LONGEST_THOUGHT_SECONDS):
                    thought = self._thread.submit(choose, view, studied, told, self._chance)
                    return await asyncio.wrap_future(thought)
            except TimeoutError:
                _log.debug("the models are busy, so this move goes by words", game=view.game)
            except Exception:
                _log.exception("a model failed, so this move goes by words", game=view.game)
        reading = self._by_words.get(view.deck) or await self._read(view.deck)
        return choose(view, reading, told, self._chance)

    async def _explained(self, view: View, move: Move) -> Move:
        """With the card's caption as the table reads it."""
        if not (isinstance(move, GiveClue) and move.explanation) or view.language == "en":
            return move
        if (captions := self._captions.get((view.deck, view.language))) is None:
            cards = (await self._client.deck(view.deck, language=view.language)).cards
            captions = {card.id: card.caption for card in cards}
            self._captions[view.deck, view.language] = captions
        return replace(move, explanation=captions[move.card])

    async def _read(self, deck: DeckId) -> Reading:
        async with self._fetching:
            if deck not in self._by_words:
                cards = (await self._client.deck(deck)).cards
                self._by_words[deck] = await asyncio.to_thread(lambda: Reading(cards, Words(cards)))
            return self._by_words[deck]

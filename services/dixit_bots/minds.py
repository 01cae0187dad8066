"""Choosing moves with the best reading of a deck that is ready, without ever waiting for one."""

import asyncio
from collections.abc import Container
from random import Random

from cachetools import LRUCache

from dixit_bots.choosing import choose
from dixit_bots.reading import Reading
from dixit_bots.words import Words
from dixit_client import Client
from dixit_schemas.commands import Move
from dixit_schemas.ids import DeckId
from dixit_schemas.views import View


class Minds:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._decks: LRUCache[DeckId, Reading] = LRUCache(32)
        self._fetching = asyncio.Lock()
        self._chance = Random()

    async def choose(self, view: View, told: Container[str]) -> list[Move]:
        async with self._fetching:
            if view.deck not in self._decks:
                cards = (await self._client.deck(view.deck)).cards
                self._decks[view.deck] = Reading(cards, await asyncio.to_thread(Words, cards))
        return choose(view, self._decks[view.deck], told, self._chance)

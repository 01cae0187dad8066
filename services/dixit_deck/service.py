"""The deck service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from dixit_bus.clock import now
from dixit_bus.connection import Connection
from dixit_bus.runtime.game_runtime import Worker
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.runtime.retry import START_SECONDS, retry
from dixit_bus.runtime.service import Service
from dixit_deck.cards import Cards, evolve
from dixit_deck.dealing import due, is_due
from dixit_deck.library.choosing import NO_SUCH_DECK, choose
from dixit_deck.library.packing import CARDS_A_PAGE, built_ins
from dixit_deck.library.store import Library
from dixit_deck.library.translations import captions_in
from dixit_schemas.decks import Card, Choice, Deck, Decks, Picture
from dixit_schemas.events import GameEvent
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.requests import DeckRequest, EmptyRequest, PictureRequest
from dixit_schemas.subjects import BOTS, ask_host, ask_library


class Dealer(Worker[Cards]):
    service = "deck"

    def __init__(self, nc: Connection, neighbours: Neighbours, library: Library) -> None:
        super().__init__(nc, neighbours)
        self._library = library

    def evolve(self, state: Cards | None, event: GameEvent) -> Cards:
        return evolve(state, event)

    def has_work(self, state: Cards) -> bool:
        return is_due(state)

    async def work(self, loaded: LoadedStream[Cards, GameEvent], state: Cards) -> None:
        cards = []
        if state.needs_the_deck:
            deck = await self._library.content(state.deck)
            if deck is None:
                raise LookupError(f"deck {state.deck} is not in the deck store")
            cards = [card.id for card in deck.cards]
        await loaded.append(self.service, due(state, cards), now())

    def idle_limit(self, state: Cards) -> float:
        return 0 if state.turn.phase == "ended" else self.idle_seconds


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    packs = built_ins()
    library = Library(service.nc, packs, service.server.replicas)
    for pack in packs:
        await retry(partial(library.keep, pack), START_SECONDS)

    async def decks(adapter: str, _: str, request: EmptyRequest) -> Decks:
        return Decks(tuple(await library.offered()))

    async def deck(adapter: str, _: str, request: DeckRequest) -> Deck | Refused:
        found = await library.find(request.deck)
        if found is None:
            return NO_SUCH_DECK
        size = 0 if request.brief else CARDS_A_PAGE
        cards = found.cards[request.offset : request.offset + size]
        # With the themes and written clues, a player could look up the card behind a bot's clue.
        # Those are in English, and bots ask in another language only for the captions.
        if adapter != BOTS or request.language != "en":
            own = captions_in(request.language)
            cards = tuple(Card(card.id, own.get(card.caption, card.caption)) for card in cards)
        return Deck(found.info, cards)

    async def picture(adapter: str, _: str, request: PictureRequest) -> Picture | Refused:
        found = await library.content(request.deck)
        if found is None:
            return NO_SUCH_DECK
        if data := await library.picture(found, request.card):
            return Picture("image/webp", data)
        return Refused(Reason.NO_SUCH_CARD, "That deck has no such card.")

    async def chosen(adapter: str, _: str, choice: Choice) -> Deck | Refused:
        return await choose(library, choice)

    async def forget(adapter: str, _: str, request: EmptyRequest) -> EmptyRequest:
        library.forget()
        return request

    service.answer(ask_library("choose"), Choice, chosen)
    service.answer(ask_library("forget"), EmptyRequest, forget, every=True)
    service.answer(ask_host("*", "decks"), EmptyRequest, decks)
    service.answer(ask_host("*", "deck"), DeckRequest, deck)
    service.answer(ask_host("*", "picture"), PictureRequest, picture)
    dealer = Dealer(service.nc, service.neighbours, library)
    service.report_health(dealer)
    async with dealer.running():
        yield

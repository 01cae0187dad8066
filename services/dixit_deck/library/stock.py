"""All that the deck store holds, and deleting what is no longer needed."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from msgspec import json
from msgspec.structs import replace

from dixit_bus.connection import Connection, ask
from dixit_bus.errors import Unavailable
from dixit_bus.store import remains
from dixit_bus.store.objects import Objects, Version
from dixit_schemas.decks import Card, Deck, DeckInfo
from dixit_schemas.ids import CardId, DeckId
from dixit_schemas.subjects import ask_library

# A picture is written before the deck that lists it, and a mixture before the game that has it.
ON_ITS_WAY = timedelta(hours=1)


@dataclass
class Stock:
    """Each object as it was when it was read. One that is written again is another version."""

    versions: dict[str, Version] = field(default_factory=dict)
    decks: dict[DeckId, DeckInfo] = field(default_factory=dict)
    cards: dict[DeckId, list[CardId]] = field(default_factory=dict)
    mixtures: dict[DeckId, DeckInfo] = field(default_factory=dict)

    def with_parts(self, decks: Iterable[DeckId]) -> set[DeckId]:
        mixed = (self.mixtures[id].parts if id in self.mixtures else () for id in set(decks))
        return set(decks).union(*mixed)

    def unneeded(
        self,
        needed: Collection[DeckId],
        drafts: Collection[CardId],
        time: datetime,
        may_go: Callable[[DeckInfo], bool] = lambda deck: True,
    ) -> list[Version]:
        """Decks come before their pictures, so that one that can be found is always whole."""
        wanted = self.with_parts(needed)
        going = {id for id, info in self.decks.items() if id not in wanted and may_go(info)}
        kept, listed_at = set(drafts), dict[CardId, int]()
        for id, cards in self.cards.items():
            if id in going or self.decks[id].taken_down:
                sequence = self.versions[f"deck/{id}"].sequence
                listed_at |= {card: max(sequence, listed_at.get(card, 0)) for card in cards}
            else:
                kept.update(cards)

        def goes(name: str, version: Version) -> bool:
            kind, _, id = name.partition("/")
            settled = time - version.written >= ON_ITS_WAY
            if kind == "picture":
                return id not in kept and (settled or version.sequence < listed_at.get(id, 0))
            if kind == "mixture":
                return id not in wanted and (
                    settled or not going.isdisjoint(self.mixtures[id].parts)
                )
            # What is left of a deck that was taken down keeps it from being uploaded again.
            return kind == "deck" and id in going and not self.decks[id].taken_down

        return [version for name, version in sorted(self.versions.items()) if goes(name, version)]


async def take_stock(nc: Connection, pictures: bool = True) -> Stock:
    """Pictures first: a deck that is written meanwhile has written its own again."""
    objects, stock = Objects(nc), Stock()
    for name in await objects.names():
        kind, _, id = name.partition("/")
        if (kind == "picture" and not pictures) or not (version := await objects.version(name)):
            continue
        if kind in ("deck", "mixture"):
            if (data := await objects.get(name)) is None:
                continue
            if kind == "mixture":
                stock.mixtures[id] = json.decode(data, type=DeckInfo)
            else:
                deck = json.decode(data, type=Deck)
                stock.decks[id], stock.cards[id] = deck.info, [card.id for card in deck.cards]
        stock.versions[name] = version
    return stock


async def mark_taken_down(nc: Connection, stock: Stock, id: DeckId) -> None:
    """Its cards' ids stay, since its games are dealt and verified by them."""
    info = replace(stock.decks[id], name="taken down", captioned=False, taken_down=True)
    blank = Deck(info, tuple(map(Card, stock.cards[id])))
    await remains.note(nc)
    await Objects(nc).put(f"deck/{id}", json.encode(blank))


async def delete(nc: Connection, versions: Collection[Version]) -> None:
    objects = Objects(nc)
    # A mixture holds nobody's picture, and so is not worth a wipe.
    if any(not version.name.startswith("mixture/") for version in versions):
        await remains.note(nc)
    try:
        for version in versions:
            await objects.delete(version)
    finally:
        # The host may be stopped.
        with suppress(Unavailable):
            await ask(nc, ask_library("forget"), b"{}")

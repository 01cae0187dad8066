"""Several decks as one."""

from collections.abc import Sequence

from dixit_deck.library.packing import is_captioned
from dixit_schemas.decks import Card, Deck, DeckInfo
from dixit_schemas.ids import CardId, content_id


def mixture(decks: Sequence[Deck]) -> Deck:
    """A picture that is in several comes once, with the most words that any of them has for it."""
    if len(decks) == 1:
        return decks[0]
    by_id: dict[CardId, Card] = {}
    for deck in sorted(decks, key=lambda deck: deck.info.id):
        for card in deck.cards:
            by_id[card.id] = max(by_id.get(card.id, card), card, key=_wordiness)
    cards, parts = tuple(by_id[id] for id in sorted(by_id)), tuple(d.info.id for d in decks)
    info = DeckInfo(
        id=content_id(" + ".join(sorted(parts)).encode()),
        name=" + ".join(deck.info.name for deck in decks),
        size=len(cards),
        captioned=is_captioned(cards),
        private=any(deck.info.private for deck in decks),
        parts=parts,
    )
    return Deck(info, cards)


def _wordiness(card: Card) -> tuple[bool, int]:
    return bool(card.caption), len(card.themes) + len(card.clues)

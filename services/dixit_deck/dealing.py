"""What is due from the dealer."""

from collections.abc import Sequence
from itertools import islice

from dixit_deck.cards import Cards
from dixit_deck.shuffle import VERSION, shuffled
from dixit_schemas import events as e
from dixit_schemas.ids import CardId


def is_due(cards: Cards) -> bool:
    return cards.step in ("shuffle", "deal", "reveal")


def due(cards: Cards, deck: Sequence[CardId]) -> list[e.GameEvent]:
    """`deck` is every card of the game's deck, and matters only to the first shuffle."""
    if not is_due(cards):
        return []
    if cards.rules.shuffle_version != VERSION:
        raise ValueError(f"shuffle version {cards.rules.shuffle_version} needs a later release")
    if cards.step == "reveal":
        return _reveal(cards)
    if cards.step == "shuffle":
        return _deal(cards, shuffle_in=deck)
    runs_out = len(cards.pile) < cards.rules.table_for(len(cards.hands))
    return _deal(cards, shuffle_in=cards.discards if runs_out and cards.rules.reshuffle else ())


def _deal(cards: Cards, shuffle_in: Sequence[CardId]) -> list[e.GameEvent]:
    under = tuple(shuffled(shuffle_in, cards.seed, "pile", cards.round))
    pile = iter(cards.pile + under)
    full = cards.rules.hand_for(len(cards.hands))
    dealt = e.CardsDealt({p: tuple(islice(pile, full - len(h))) for p, h in cards.hands.items()})
    return [e.PileShuffled(under), dealt] if under else [dealt]


def _reveal(cards: Cards) -> list[e.GameEvent]:
    decoys = cards.rules.decoys_for(len(cards.hands))
    owners = list(cards.played.values())
    drawn = [
        e.CardDrawn(player, card)
        for player, hand in cards.hands.items()
        if player != cards.storyteller and (owed := decoys - owners.count(player))
        for card in shuffled(hand, cards.seed, "draw", cards.round)[:owed]
    ]
    table = [*cards.played, *(late.card for late in drawn)]
    return [*drawn, e.CardsRevealed(tuple(shuffled(table, cards.seed, "table", cards.round)))]

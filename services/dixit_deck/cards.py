"""Where each card of a game is."""

from msgspec import Struct
from msgspec.structs import replace

from dixit_rules import fold
from dixit_rules.turn import Turn
from dixit_schemas import events as e
from dixit_schemas.ids import CardId, DeckId, PlayerId


class Cards(Struct, frozen=True):
    """Every card is in exactly one of `pile`, `hands`, `turn.played` and `discards`."""

    turn: Turn
    deck: DeckId
    seed: str
    # The last round that was scored.
    scored: int = 0
    dealt: bool = False
    pile: tuple[CardId, ...] = ()
    hands: dict[PlayerId, tuple[CardId, ...]] = {}
    discards: tuple[CardId, ...] = ()
    # In the games before a rematch.
    seen: tuple[CardId, ...] = ()

    @property
    def needs_the_deck(self) -> bool:
        """Whether the first shuffle is due."""
        return self.turn.phase == "dealing" and not self.hands and not self.pile


def evolve(cards: Cards | None, event: e.GameEvent) -> Cards:
    if isinstance(event, e.GameCreated):
        return Cards(fold.begin(event), event.deck.id, event.seed, seen=event.seen)
    assert cards is not None, "a log begins with GameCreated"
    before, cards = cards.turn, replace(cards, turn=fold.evolve(cards.turn, event))
    match event:
        case e.CardSubmitted(player, card) | e.CardDrawn(player, card) | e.ClueGiven(player, card):
            hand = tuple([kept for kept in cards.hands[player] if kept != card])
            return replace(cards, hands=cards.hands | {player: hand})
        case e.RoundScored(round):
            discards = (*cards.discards, *before.owners)
            return replace(cards, scored=round, dealt=False, discards=discards)
        case e.PileShuffled(under):
            return replace(cards, pile=cards.pile + under, discards=())
        case e.CardsDealt(drawn):
            hands = {p: cards.hands.get(p, ()) + drawn.get(p, ()) for p in cards.turn.players}
            taken = sum(map(len, drawn.values()))
            return replace(cards, dealt=True, hands=hands, pile=cards.pile[taken:])
        case e.HandsPassed():
            return replace(cards, hands={before.after(p): hand for p, hand in cards.hands.items()})
        case e.RulesChanged(deck=deck):
            return replace(cards, deck=deck.id)
        case _:
            return cards

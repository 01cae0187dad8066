"""Where each card of a game is."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from dixit_schemas import events as e
from dixit_schemas.ids import CardId, DeckId, PlayerId
from dixit_schemas.rules import Rules

Step = Literal["lobby", "shuffle", "deal", "wait", "reveal", "ended"]


class Cards(Struct, frozen=True):
    """Every card is in exactly one of `pile`, `hands`, `played` and `discards`."""

    rules: Rules
    deck: DeckId
    seed: str
    step: Step = "lobby"
    round: int = 0
    storyteller: PlayerId = ""
    pile: tuple[CardId, ...] = ()
    hands: dict[PlayerId, tuple[CardId, ...]] = {}
    played: dict[CardId, PlayerId] = {}
    discards: tuple[CardId, ...] = ()


def evolve(cards: Cards | None, event: e.GameEvent) -> Cards:
    if isinstance(event, e.GameCreated):
        return Cards(event.rules, event.deck.id, event.seed)
    assert cards is not None, "a log begins with GameCreated"
    match event:
        case e.CardSubmitted(player, card) | e.CardDrawn(player, card):
            return _play(cards, player, card)
        case e.ClueGiven(storyteller, card):
            return _play(replace(cards, storyteller=storyteller), storyteller, card)
        case e.DeadlinePassed("submit"):
            return replace(cards, step="reveal")
        case e.CardsRevealed():
            return replace(cards, step="wait")
        case e.RoundScored():
            return replace(cards, step="deal", played={}, discards=(*cards.discards, *cards.played))
        case e.PileShuffled(under):
            return replace(cards, step="deal", pile=cards.pile + under, discards=())
        case e.CardsDealt(drawn):
            hands = {player: hand + drawn.get(player, ()) for player, hand in cards.hands.items()}
            taken = sum(map(len, drawn.values()))
            return replace(cards, step="wait", hands=hands, pile=cards.pile[taken:])
        case e.RoundStarted(round):
            return replace(cards, round=round)
        case e.RulesChanged(rules, deck):
            return replace(cards, rules=rules, deck=deck.id)
        case e.PlayerJoined(player):
            return replace(cards, hands=cards.hands | {player: ()})
        case e.PlayerLeft(player) if cards.step == "lobby":
            return replace(cards, hands={p: () for p in cards.hands if p != player})
        case e.GameStarted():
            return replace(cards, step="shuffle")
        case e.GameEnded():
            return replace(cards, step="ended")
        case _:
            return cards


def _play(cards: Cards, player: PlayerId, card: CardId) -> Cards:
    hand = tuple([kept for kept in cards.hands[player] if kept != card])
    played = cards.played | {card: player}
    all_in = len(played) == cards.rules.table_for(len(cards.hands))
    step = "reveal" if all_in else cards.step
    return replace(cards, hands=cards.hands | {player: hand}, played=played, step=step)

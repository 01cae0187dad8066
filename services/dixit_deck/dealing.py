"""What is due from the dealer."""

from collections.abc import Sequence
from itertools import islice

from dixit_deck.cards import Cards, evolve
from dixit_rules.shuffle import shuffled
from dixit_rules.versions import way_of
from dixit_schemas import events as e
from dixit_schemas.ids import CardId
from dixit_schemas.tasks import Task


def is_due(cards: Cards) -> bool:
    phase = cards.turn.phase
    return phase == "revealing" or (phase == "dealing" and not cards.dealt)


def due(cards: Cards, deck: Sequence[CardId]) -> list[e.GameEvent]:
    """`deck` is every card of the game's deck, and matters only to the first shuffle."""
    if not is_due(cards):
        return []
    if cards.turn.phase == "revealing":
        return _reveal(cards)
    rules, players = cards.turn.rules, cards.turn.players + cards.turn.newcomers
    short = {p: rules.hand_for(len(players)) - len(cards.hands.get(p, ())) for p in players}
    reshuffle = rules.reshuffle and len(cards.pile) < sum(short.values())
    shuffle_in = deck if cards.needs_the_deck else cards.discards if reshuffle else ()
    under = tuple(shuffled(shuffle_in, rules, cards.seed, "pile", cards.scored))
    if cards.needs_the_deck and cards.seen:
        under = _unseen_first(cards, under, sum(short.values()))
    pile = iter(cards.pile + under)
    dealt = e.CardsDealt({player: tuple(islice(pile, count)) for player, count in short.items()})
    events: list[e.GameEvent] = [e.PileShuffled(under), dealt] if under else [dealt]
    return [*events, e.HandsPassed()] if cards.scored and way_of(rules).passes_hands else events


def _unseen_first(cards: Cards, pile: Sequence[CardId], in_hands: int) -> tuple[CardId, ...]:
    """The first hands are shuffled again, or a new card would give away the first seats."""
    pile = sorted(pile, key=set(cards.seen).__contains__)
    return (*shuffled(pile[:in_hands], cards.turn.rules, cards.seed, "hands", 0), *pile[in_hands:])


def _reveal(cards: Cards) -> list[e.GameEvent]:
    """Whoever still owes a card was late, and has it drawn from their hand."""
    rules, round = cards.turn.rules, cards.turn.round
    drawn = []
    for player in cards.turn.players:
        while isinstance(way_of(rules).to_play(cards.turn, player), Task):
            card = shuffled(cards.hands[player], rules, cards.seed, "draw", round)[0]
            drawn.append(e.CardDrawn(player, card))
            cards = evolve(cards, drawn[-1])
    table = shuffled(cards.turn.owners, rules, cards.seed, "table", round)
    return [*drawn, e.CardsRevealed(tuple(table))]

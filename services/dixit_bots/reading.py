"""What bots make of one deck's cards."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Protocol

from dixit_bots.words import gist, phrases
from dixit_schemas.decks import Card
from dixit_schemas.ids import CardId

_RECOGNITION = 3.0
_MOST_RIVALS = 50
_QUICK_RIVALS = 16


class Sense(Protocol):
    def fit(self, clue: str, cards: Sequence[CardId]) -> list[float]:
        """The log-odds of each card, judged as if the clue itself were written on none."""


class Reading:
    """It holds only what anyone may look up about a deck, so all seats and games share it."""

    def __init__(self, cards: Sequence[Card], *senses: Sense, sight: Sense | None = None) -> None:
        self.cards = {card.id: card for card in cards}
        self._of_words = senses
        self._senses = (*senses, sight) if sight else senses
        self._written = {card.id: frozenset(phrases(card)) for card in cards}
        self._rivals = [card.id for card in cards[:_MOST_RIVALS]]
        self._clarity: dict[tuple[CardId, str], float] = {}

    def fit(self, clue: str, cards: Sequence[CardId], familiar: bool) -> dict[CardId, float]:
        """Only a reader who is `familiar` with a written clue recognises it."""
        said = gist(clue)
        return {
            card: fit + _RECOGNITION * (familiar and said in self._written[card])
            for card, fit in zip(cards, _sensed(self._senses, clue, cards), strict=True)
        }

    def clarity(self, card: CardId, clue: str) -> float:
        """The chance that a stranger to this clue, one of the card's own, finds it among five."""
        if (card, clue) not in self._clarity:
            rivals = [rival for rival in self._rivals if rival != card]
            # The picture model is too slow to hear several clues in one move.
            own, *others = map(math.exp, _sensed(self._of_words, clue, [card, *rivals]))
            self._clarity[card, clue] = own / (own + 4 * sum(others) / len(others))
        return self._clarity[card, clue]

    def suits(self, clue: str, cards: Sequence[CardId]) -> dict[CardId, float]:
        """Roughly each card's chance of being found among five, by one who knows its words."""
        rivals = self._rivals[:_QUICK_RIVALS]
        fit = self.fit(clue, [*cards, *rivals], familiar=True)
        others = 4 * math.exp(fmean(fit[rival] for rival in rivals))
        return {card: 1 / (1 + others / math.exp(fit[card])) for card in cards}


def _sensed(senses: Sequence[Sense], clue: str, cards: Sequence[CardId]) -> list[float]:
    fits = [sense.fit(clue, cards) for sense in senses]
    return [sum(of_one_card) for of_one_card in zip(*fits, strict=True)]

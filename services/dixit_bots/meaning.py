"""Matching a clue with what is written about a card, by what they mean."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from statistics import fmean

import numpy as np

from dixit_bots.vectors import Vectors, unit
from dixit_bots.words import gist, phrases
from dixit_schemas.decks import Card
from dixit_schemas.ids import CardId

# From cosines to log-odds. These were chosen on the tuning part of the oblique clues.
_CAPTION_WEIGHT = 6
_PHRASES_WEIGHT = 16
_NEAREST_PHRASES = 3
_MOST_PHRASES = 32
# A few texts say little about what is usual in their deck.
_DOUBT = 32


def texts_of(card: Card) -> dict[str, str]:
    """A card's texts by their gist, with the caption under ""."""
    texts = dict(islice(phrases(card).items(), _MOST_PHRASES))
    return texts | {"": card.caption} if card.caption else texts


class Meaning:
    """A sense for one deck. `studied` has a row for each text of each card that has any."""

    def __init__(self, hear: Callable[[str], Vectors], studied: Mapping[Card, Vectors]) -> None:
        self._hear = hear
        # Whitening: what many of the deck's texts share tells no card from another.
        rows = np.concatenate([*studied.values()])
        self._centre = rows.sum(axis=0) / (len(rows) + _DOUBT)
        rows -= self._centre
        spreads, axes = np.linalg.eigh(rows.T @ rows / (len(rows) + _DOUBT))
        self._whitening = axes / np.sqrt(spreads + 1 / len(spreads))
        self._cards = {
            card.id: (list(texts_of(card)), self._whitened(own)) for card, own in studied.items()
        }
        # A bot's own clues need not go through the model again.
        self._written = {
            text: row
            for card in studied
            for text, row in zip(texts_of(card).values(), self._cards[card.id][1], strict=True)
        }

    def fit(self, clue: str, cards: Sequence[CardId]) -> list[float]:
        vector = self._written[clue] if clue in self._written else self._whitened(self._hear(clue))
        said, fits = gist(clue), {}
        for card in self._cards.keys() & cards:
            texts, rows = self._cards[card]
            near: dict[str, float] = dict(zip(texts, (rows @ vector).tolist(), strict=True))
            near.pop(said, None)
            if near:
                caption = near.pop("") if "" in near else fmean(near.values())
                nearest = sorted(near.values())[-_NEAREST_PHRASES:] or [caption]
                fits[card] = _CAPTION_WEIGHT * caption + _PHRASES_WEIGHT * fmean(nearest)
        # A card with no words is no less likely than any other.
        usual = fmean(fits.values()) if fits else 0
        return [fits.get(card, usual) for card in cards]

    def _whitened(self, vectors: Vectors) -> Vectors:
        return unit((vectors - self._centre) @ self._whitening)

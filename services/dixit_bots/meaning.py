"""Matching a clue with what is written about a card, by what they mean."""

from collections.abc import Callable, Sequence
from itertools import islice
from statistics import fmean

import numpy as np

from dixit_bots.model import Vector
from dixit_bots.words import gist, phrases
from dixit_schemas.decks import Card
from dixit_schemas.ids import CardId

# From cosines to log-odds. These were chosen on the tuning part of the oblique clues.
_CAPTION_WEIGHT = 14
_PHRASES_WEIGHT = 28
_NEAREST_PHRASES = 3
_MOST_PHRASES = 32


class Meaning:
    """A sense for the cards that it has studied."""

    def __init__(self, embed: Callable[[str], Vector]) -> None:
        self._embed = embed
        # A card's texts by their gist, with the caption under "", and a row for each.
        self._cards: dict[CardId, tuple[list[str], Vector]] = {}

    def study(self, card: Card) -> None:
        texts = dict(islice(phrases(card).items(), _MOST_PHRASES))
        if card.caption:
            texts[""] = card.caption
        if texts:
            self._cards[card.id] = list(texts), np.stack([*map(self._embed, texts.values())])

    def fit(self, clue: str, cards: Sequence[CardId]) -> list[float]:
        said, vector = gist(clue), self._embed(clue)
        fits = {}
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

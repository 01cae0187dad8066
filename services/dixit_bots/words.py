"""Matching a clue with what is written about a card, word by word."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from dixit_schemas.decks import Card
from dixit_schemas.ids import CardId

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|s|e|y)$")
_ARTICLES = frozenset(("a", "an", "the"))
_LITTLE = _ARTICLES | frozenset(
    _WORD.findall(
        """about after again all am and another are as at be been behind beside but by can d did
        do does don down each for from had has have he her him his how i if in into is it its just
        like ll m me more my no not of off on one onto or our out over re s she so some t than that
        their them there they this through to too two under up us ve was we were what when where
        which while who whose will with you your"""
    )
)
# One shared word is evidence, never proof.
_MOST = 3.0
_SHARE_BESIDE_A_MODEL = 0.5


def gist(phrase: str) -> str:
    """The same for phrases that differ only in case, punctuation or articles."""
    words = [word for word in _WORD.findall(phrase.casefold()) if word not in _ARTICLES]
    return " ".join(words) or phrase.strip()


def keywords(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _LITTLE]


def stems(text: str) -> frozenset[str]:
    return frozenset(_ENDING.sub("", word) for word in keywords(text))


def phrases(card: Card) -> dict[str, str]:
    """A card's themes and written clues, by their gist."""
    return {gist(phrase): phrase for phrase in (*card.themes, *card.clues) if phrase.strip()}


class Words:
    """A sense for one deck that needs no model. A rare word counts for more than a common one."""

    def __init__(self, cards: Sequence[Card], beside_a_model: bool = False) -> None:
        self._most = _MOST * (_SHARE_BESIDE_A_MODEL if beside_a_model else 1)
        # For each card and stem, the phrases that have it. The caption goes under "".
        self._sources: dict[CardId, dict[str, list[str]]] = {}
        for card in cards:
            sources = self._sources[card.id] = {}
            for source, text in (phrases(card) | {"": card.caption}).items():
                for stem in stems(text):
                    sources.setdefault(stem, []).append(source)
        counts = Counter(stem for sources in self._sources.values() for stem in sources)
        self._rarity = {stem: math.log(len(cards) / count) for stem, count in counts.items()}

    def fit(self, clue: str, cards: Sequence[CardId]) -> list[float]:
        itself = [gist(clue)]
        known = [stem for stem in stems(clue) if stem in self._rarity]

        def shared(sources: dict[str, list[str]]) -> float:
            return sum(self._rarity[s] for s in known if sources.get(s, itself) != itself)

        return [self._most * math.tanh(shared(self._sources[card]) / _MOST) for card in cards]

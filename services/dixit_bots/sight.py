"""Matching a clue with a card's picture."""

from collections.abc import Sequence
from statistics import fmean
from typing import Protocol

from dixit_bots.student import Reader, Student
from dixit_bots.vectors import Vectors
from dixit_schemas.decks import Card
from dixit_schemas.ids import CardId

# From cosines to log-odds. These were chosen on the tuning part of the oblique clues.
_WEIGHT_ALONE = 80
_WEIGHT_BESIDE_WORDS = 45
_CARDS_COMPARED = 32


class Seer(Reader, Protocol):
    def look(self, webp: bytes) -> Vectors: ...


class Sight:
    """A sense for the cards that it has seen so far. Any other is neither likely nor unlikely."""

    def __init__(self, student: Student[Seer]) -> None:
        self._student = student
        self._seen: dict[CardId, tuple[Vectors, float]] = {}
        self._compared: list[Vectors] = []

    def recall(self, card: Card) -> bool:
        """False if it needs to `look`."""
        if (known := self._student.studies.get(card.id)) is not None:
            self._add(card, known)
        return known is not None

    def look(self, card: Card, webp: bytes) -> None:
        self._add(card, self._student.studies.keep(card.id, self._student.model.look(webp)))

    def fit(self, clue: str, cards: Sequence[CardId]) -> list[float]:
        # Some pictures are near every text, so only what sets this clue apart counts.
        vector = self._student.hear(clue) - self._student.usual_clue
        usual = fmean([float(picture @ vector) for picture in self._compared] or [0])

        def of(picture: Vectors, weight: float) -> float:
            return weight * (float(picture @ vector) - usual)

        return [of(*self._seen[card]) if card in self._seen else 0 for card in cards]

    def _add(self, card: Card, picture: Vectors) -> None:
        worded = card.caption or card.themes or card.clues
        self._seen[card.id] = picture, _WEIGHT_BESIDE_WORDS if worded else _WEIGHT_ALONE
        self._compared = [*self._compared, picture][:_CARDS_COMPARED]

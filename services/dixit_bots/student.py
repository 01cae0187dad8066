"""A model with its studies: it works out only what it has not before."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

import numpy as np

from dixit_bots.phrasebook import phrasebook
from dixit_bots.studies import Studies, key_of
from dixit_bots.vectors import Vectors

_CLUES_KEPT = 4_096


class Reader(Protocol):
    def read(self, texts: Sequence[str]) -> Vectors:
        """A row for each."""


M = TypeVar("M", bound=Reader, covariant=True)


class Student(Generic[M]):
    def __init__(self, model: M, studies: Studies) -> None:
        self.model, self.studies = model, studies
        # A storyteller weighs the whole phrasebook at once.
        stock = list(phrasebook("en"))
        self._stock = dict(zip(stock, self.read(stock), strict=True))
        self.usual_clue: Vectors = np.mean([*self._stock.values()], axis=0)
        self._heard: Callable[[str], Vectors] = lru_cache(_CLUES_KEPT)(
            lambda clue: model.read([clue])[0]
        )

    def hear(self, clue: str) -> Vectors:
        """Players' clues are not stored."""
        return self._stock[clue] if clue in self._stock else self._heard(clue)

    def read(self, texts: Sequence[str]) -> Vectors:
        known = self.studies.get(key := key_of(texts))
        return self.studies.keep(key, self.model.read(texts)) if known is None else known

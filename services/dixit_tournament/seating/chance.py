"""Chance from a seed. The `random` module does not promise the same shuffle in every Python."""

from collections.abc import Iterable
from hashlib import sha256
from typing import TypeVar

_T = TypeVar("_T")


def lot(seed: str, purpose: str, entrant: str = "") -> bytes:
    """An entrant's ticket in a draw: the lowest comes first, whoever else takes part."""
    return sha256(f"{seed}\n{purpose}\n{entrant}".encode(errors="surrogatepass")).digest()


def by_lot(entrants: Iterable[str], seed: str, purpose: str) -> list[str]:
    return sorted(entrants, key=lambda entrant: lot(seed, purpose, entrant))


class Dice:
    """Knuth's 64-bit linear congruential generator, for searches that must repeat exactly."""

    def __init__(self, purpose: str) -> None:
        self._state = int.from_bytes(lot("", purpose)[:8], "big")

    def below(self, limit: int) -> int:
        self._state = (self._state * 6364136223846793005 + 1442695040888963407) % 2**64
        return self._state * limit >> 64

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        mixed = list(items)
        for i in range(len(mixed) - 1, 0, -1):
            j = self.below(i + 1)
            mixed[i], mixed[j] = mixed[j], mixed[i]
        return mixed

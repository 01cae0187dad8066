"""A shuffle that anyone who knows the seed can repeat, in any language."""

import hmac
from collections.abc import Iterable
from typing import Literal

from dixit_schemas.ids import CardId

VERSION = 1

Purpose = Literal["pile", "table", "draw"]


def shuffled(cards: Iterable[CardId], seed: str, purpose: Purpose, round: int) -> list[CardId]:
    """The order owes nothing to the order given, so nothing to who played what or when."""
    key = bytes.fromhex(seed)
    return sorted(
        cards, key=lambda c: hmac.digest(key, f"{purpose}:{round}:{c}".encode(), "sha256")
    )

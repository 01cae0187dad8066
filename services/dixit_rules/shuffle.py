"""A shuffle that anyone who knows the seed can repeat, in any language."""

import hmac
from collections.abc import Callable, Iterable
from typing import Literal

from dixit_schemas.rules import Rules

Purpose = Literal["pile", "hands", "table", "draw", "storyteller"]


def _by_hmac(seed: bytes, label: str) -> bytes:
    return hmac.digest(seed, label.encode(), "sha256")


SORT_KEYS: dict[int, Callable[[bytes, str], bytes]] = {1: _by_hmac}


def shuffled(
    ids: Iterable[str], rules: Rules, seed: str, purpose: Purpose, round: int
) -> list[str]:
    """The order owes nothing to the order given, so nothing to who played what or when."""
    key, secret = SORT_KEYS[rules.shuffle_version], bytes.fromhex(seed)
    return sorted(ids, key=lambda id: key(secret, f"{purpose}:{round}:{id}"))

"""Identifiers, and how the derived ones are made."""

import hashlib
import re
from typing import TypeAlias

GameId: TypeAlias = str
PlayerId: TypeAlias = str
CardId: TypeAlias = str
DeckId: TypeAlias = str
# The SHA-256 of a token, in hex. The log holds keys, never tokens.
Key: TypeAlias = str

# Crockford's base 32: nothing that is misheard or misread as something else.
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LENGTH = 12
_LOOKALIKES = str.maketrans("OIL", "011", "- ")

GAME_ID = re.compile(f"[{_ALPHABET}]{{{_LENGTH}}}")
CONTENT_ID = re.compile("[0-9a-f]{16}")
ADAPTER_NAME = re.compile("[a-z][a-z0-9-]{0,31}")


def key_of(token: str) -> Key:
    return hashlib.sha256(token.encode()).hexdigest()


def derived_id(*parts: str) -> GameId:
    """Sixty bits of a hash of the parts, so that a retry arrives at the same id."""
    bits = int.from_bytes(hashlib.sha256("\n".join(parts).encode()).digest())
    return "".join(_ALPHABET[bits >> 5 * place & 31] for place in range(_LENGTH))


def read_game_id(typed: str) -> GameId | None:
    """The id that a person meant, in any case and with any dashes; None if it cannot be one."""
    if GAME_ID.fullmatch(typed):
        return typed
    game = typed.upper().translate(_LOOKALIKES)
    return game if GAME_ID.fullmatch(game) else None


def content_id(content: bytes) -> str:
    """The id of a picture or a deck."""
    return hashlib.sha256(content).hexdigest()[:16]

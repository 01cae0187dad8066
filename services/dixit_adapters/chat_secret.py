"""The secret from which a chat adapter makes every player's token."""

from pathlib import Path

from msgspec import Struct

from dixit_adapters import token_files
from dixit_client import new_token


class ChatSecret(Struct, tag=True):
    chat_secret: str


def secret_in(path: Path) -> str:
    """It is made on the first start."""
    if (kept := token_files.load(path, ChatSecret)) is None:
        token_files.save(path, kept := ChatSecret(new_token()))
    return kept.chat_secret

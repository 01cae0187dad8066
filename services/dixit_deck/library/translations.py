"""The built-in cards' captions in other languages.

They are kept apart from the decks, whose ids are made from their content, and are found by their
English text, so that they follow a card into any deck.
"""

from functools import cache
from importlib.resources import files

from msgspec import json

from dixit_schemas.languages import LANGUAGES


def captions_in(language: str) -> dict[str, str]:
    return _captions_in(language) if language in LANGUAGES and language != "en" else {}


@cache
def _captions_in(language: str) -> dict[str, str]:
    english = _read("en")
    return {english[card]: caption for card, caption in _read(language).items() if caption}


def _read(language: str) -> dict[str, str]:
    captions: dict[str, str] = {}
    for deck in ("cards", "woodcuts"):
        path = files("dixit_deck") / "strings" / f"{deck}.{language}.json"
        if path.is_file():
            captions |= json.decode(path.read_bytes(), type=dict[str, str])
    return captions

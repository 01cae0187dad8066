"""Clues that bots can give in every language, for any card that one suits."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from dixit_bots.words import gist
from dixit_text.catalogue import catalogue

_STRINGS = Path(__file__).with_name("strings")


@cache
def phrasebook(language: str) -> Mapping[str, str]:
    """From each clue in English to the same in this language."""
    english, own = (catalogue(_STRINGS, "clues", tag) for tag in ("en", language))
    return {english(key): own(key) for key in english.entries}


def in_english(clue: str, language: str) -> str:
    """A clue from the phrasebook needs no model to be understood. Any other is left as it is."""
    return clue if language == "en" else _backwards(language).get(gist(clue), clue)


@cache
def _backwards(language: str) -> Mapping[str, str]:
    return {gist(own): english for english, own in phrasebook(language).items()}

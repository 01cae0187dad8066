"""Words in a reader's language, from files named NAME.LANGUAGE.json.

The files are go-i18n v2 JSON: an entry is a text with {placeholders}, or one such text for each
CLDR plural form, chosen by the value `count`.
"""

import json
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from babel import Locale
from babel.numbers import format_decimal

Entry = str | Mapping[str, str]
Value = str | int | float

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Catalogue:
    """`words(key, name="Eva", count=2)` is an entry's text. Values are put in unescaped."""

    def __init__(self, language: str, entries: Mapping[str, Entry]) -> None:
        self.entries = entries
        self.locale = Locale.parse(language)

    def __call__(self, key: str, /, **values: Value) -> str:
        entry = self.entries[key]
        if not isinstance(entry, str):
            count = values["count"]
            assert isinstance(count, int | float)
            entry = entry.get(self.locale.plural_form(count)) or entry.get("other") or entry["few"]
        return PLACEHOLDER.sub(lambda found: self._shown(values[found[1]]), entry)

    def _shown(self, value: Value) -> str:
        if isinstance(value, int | float):
            return format_decimal(value, locale=self.locale)
        return self._isolated(value)

    def _isolated(self, text: str) -> str:
        """Text that runs the other way must not reorder the sentence round it."""
        other_way = ("L",) if self.locale.text_direction == "rtl" else ("R", "AL")
        reorders = any(unicodedata.bidirectional(letter) in other_way for letter in text)
        return f"\u2068{text}\u2069" if reorders else text


@cache
def catalogue(folder: Path, name: str, language: str) -> Catalogue:
    """English stands in for a language that has no file, and for an entry that is missing."""
    english = folder / f"{name}.en.json"
    own = folder / f"{name}.{language}.json"
    if not (language.isalpha() and own.is_file()):
        language, own = "en", english
    written = {key: entry for key, entry in json.loads(own.read_bytes()).items() if entry}
    return Catalogue(language, json.loads(english.read_bytes()) | written)

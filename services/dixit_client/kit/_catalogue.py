"""The kit's words in each language, from go-i18n v2 JSON files.

Babel is larger than the whole client, so CLDR's rules for these languages are written out here and
in the files. A test holds them to Babel's.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

from dixit_schemas.languages import LANGUAGES, RIGHT_TO_LEFT

Entry = str | Mapping[str, str]
Value = str | int | Sequence[str]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_STRINGS = Path(__file__).with_name("strings")


def _slavic(n: int, one: bool) -> str:
    return "one" if one else "few" if 2 <= n % 10 <= 4 and not 12 <= n % 100 <= 14 else "many"


def _arabic(n: int) -> str:
    if n <= 2:
        return ("zero", "one", "two")[n]
    return "few" if 3 <= n % 100 <= 10 else "many" if n % 100 >= 11 else "other"


_PLURALS: Mapping[str, Callable[[int], str]] = {
    **dict.fromkeys(("en", "de", "es", "it"), lambda n: "one" if n == 1 else "other"),
    **dict.fromkeys(("fr", "pt"), lambda n: "one" if n <= 1 else "other"),
    "pl": lambda n: _slavic(n, n == 1),
    "ru": lambda n: _slavic(n, n % 10 == 1 and n % 100 != 11),
    "ja": lambda n: "other",
    "ar": _arabic,
}


class Catalogue:
    """`catalogue(key, name="Eva", count=2)` is an entry's text. `count` picks its plural form."""

    def __init__(self, language: str, entries: Mapping[str, Entry]) -> None:
        self.language, self.entries, self.plural = language, entries, _PLURALS[language]

    def __call__(self, key: str, /, **values: Value) -> str:
        entry = self.entries[key]
        if not isinstance(entry, str):
            count = values["count"]
            assert isinstance(count, int)
            entry = entry.get(self.plural(count)) or entry["other"]
        return _PLACEHOLDER.sub(lambda found: self._shown(values[found[1]]), entry)

    def listed(self, items: Sequence[str]) -> str:
        *others, last = [self._isolated(item) for item in items] or [""]
        first = str(self.entries["list.between"]).join(others)
        return f"{first}{self.entries['list.last']}{last}" if others else last

    def _shown(self, value: Value) -> str:
        if isinstance(value, int):
            return str(value)
        return self._isolated(value) if isinstance(value, str) else self.listed(value)

    def _isolated(self, text: str) -> str:
        """Text that runs the other way must not reorder the sentence round it."""
        other_way = ("L",) if self.language in RIGHT_TO_LEFT else ("R", "AL")
        reorders = any(unicodedata.bidirectional(letter) in other_way for letter in text)
        return f"\u2068{text}\u2069" if reorders else text


@cache
def catalogue(language: str) -> Catalogue:
    """English stands in for a later host's language, and for an entry that is missing."""
    language = language if language in LANGUAGES else "en"
    english, own = (
        json.loads((_STRINGS / f"posts.{each}.json").read_bytes()) for each in ("en", language)
    )
    return Catalogue(language, english | {key: entry for key, entry in own.items() if entry})

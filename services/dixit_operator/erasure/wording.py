"""What stands where a person's name and words stood."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from dixit_schemas.ids import derived_id
from dixit_schemas.names import name_key

ERASED = "(erased)"
# One character, so that no text outgrows its limit.
_GAP = "…"
# Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean set no space after a name.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\ud7ff\U00020000-\U0003ffff"
_LETTER = f"[^\\W_{_UNSPACED}]"


class StandIns:
    """Names that differ get stand-ins that differ, as the rules of every log demand.

    They come from `seed` and say nothing of the name.
    """

    def __init__(self, seed: str, names: Iterable[str]) -> None:
        keys = sorted(set(map(name_key, names)))
        self._names = {k: f"Erased {derived_id(seed, str(n))[:6]}" for n, k in enumerate(keys)}

    def __call__(self, name: str) -> str:
        return self._names.get(name_key(name), name)


class Mentions:
    """Some names, as whole words in any letter case."""

    def __init__(self, names: Iterable[str]) -> None:
        forms = {
            form
            for name in names
            for form in (name, name_key(name), normalize("NFC", name), normalize("NFD", name))
            if form.strip()
        }
        longest_first = sorted(forms, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_word, longest_first)) or "(?!)", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        return self._pattern.search(text) is not None

    def cut_from(self, text: str) -> str:
        return self._pattern.sub(_GAP, text)


def _word(name: str) -> str:
    before = f"(?<!{_LETTER})" if re.match(_LETTER, name[0]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, name[-1]) else ""
    return before + r"\s+".join(map(re.escape, name.split())) + after

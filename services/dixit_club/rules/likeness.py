"""Which names may be one person's. It errs towards asking, since nothing is merged unasked."""

import re
import unicodedata
from collections.abc import Iterator

from dixit_schemas.names import name_key
from dixit_text.names import appearances

# In a shorter name, one letter more or less is another name: Jan and Jen.
_SHORTEST_WITH_A_SLIP = 5
_NO_ACCENT = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe"})


def letters_of(name: str) -> str:
    """Without case, accents or punctuation."""
    text = name_key(name)
    if not text.isascii():
        parted = unicodedata.normalize("NFKD", text).translate(_NO_ACCENT)
        text = "".join(c for c in parted if not unicodedata.combining(c))
    return " ".join(re.findall(r"\w+", re.sub("['\u2019]", "", text))) or text


def marks_of(name: str) -> Iterator[str]:
    """What a member is filed under. Two names are alike if one's guesses meet the other's marks."""
    yield from _shared(name)
    yield f"is {letters_of(name)}"
    yield from (f"long for {short}" for short in _shortened(name))


def guesses_for(name: str) -> Iterator[str]:
    """The likeliest first."""
    yield from _shared(name)
    yield f"long for {letters_of(name)}"
    yield from (f"is {short}" for short in _shortened(name))


def _shared(name: str) -> Iterator[str]:
    words = letters_of(name).split()
    yield "words " + " ".join(sorted(words))
    yield from appearances(name)
    # Two names that differ by one slip of the pen are equal once each has lost a letter or none.
    letters = "".join(words)
    yield f"slip {letters}"
    if len(letters) >= _SHORTEST_WITH_A_SLIP:
        for place, letter in enumerate(letters):
            if not letter.isdigit():
                yield f"slip {letters[:place]}{letters[place + 1 :]}"


def _shortened(name: str) -> Iterator[str]:
    """Ana Maria Silva may sign as Ana Silva, Ana Maria, Ana S., A. Silva or Ana."""
    words = letters_of(name).split()
    if len(words) > 1 and not words[-1].isdigit():
        first, last = words[0], words[-1]
        if len(words) > 2:
            yield from (f"{first} {last}", f"{first} {words[1]}")
        yield from (f"{first} {last[0]}", f"{first[0]} {last}", first)

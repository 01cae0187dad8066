"""How names look to a reader, by Unicode's tables. Each table is loaded when first needed."""

from functools import cache
from typing import Any
from unicodedata import category, normalize

_UNSEEN = r"[\p{Default_Ignorable_Code_Point}\p{Cf}]"
# The braille blank, the object replacement and the null notehead are symbols with nothing to show.
_GAPS = str.maketrans("\u2800\ufffc\U0001d159", "   ")
_ASCII_ALIKE = str.maketrans("I1|0", "lllO")


def looks_blank(text: str) -> bool:
    return all(category(c)[0] in "ZM" or category(c) == "Cc" for c in _visible(text))


def appearances(name: str) -> tuple[str, str]:
    """Two names look alike if they share one of these: the skeletons of Unicode's UTS 39.

    One is of the name as typed and one of its lower case, since "Ian" is not "Lan".
    """
    name = " ".join(_visible(name).split())
    return "typed " + _skeleton(name).translate(_ASCII_ALIKE), "lower " + _skeleton(name.casefold())


def look_alike(one: str, other: str) -> bool:
    return not set(appearances(one)).isdisjoint(appearances(other))


def alphabetical(name: str) -> tuple[int, ...]:
    """A key that sorts Émile before Zoe."""
    return tuple(_collator().sort_key(name))


def _visible(text: str) -> str:
    if text.isascii():
        return text
    import regex

    return regex.sub(_UNSEEN, "", text).translate(_GAPS)


def _skeleton(name: str) -> str:
    if name.isascii():
        return name
    for form in ("NFD", "NFKD"):
        name = normalize(form, name).translate(_prototypes())
    return normalize("NFD", name)


@cache
def _prototypes() -> dict[int, str]:
    """For each character outside ASCII, the text that it can be mistaken for."""
    from confusable_homoglyphs.utils import load

    # The library lists each pair both ways, with marks around right-to-left letters.
    alike = {
        text.strip("\u200e"): [other["c"].strip("\u200e") for other in others]
        for text, others in load("confusables.json").items()
    }
    return {
        # Unicode takes "m" for "rn", but Mamie and Marnie may well share a table.
        ord(text): other.replace("rn", "m")
        for text, (other, *more) in alike.items()
        if len(text) == 1 and not text.isascii() and not more
        if len(other) > 1 or len(alike[other]) > 1 or other < text
    }


@cache
def _collator() -> Any:
    from pyuca import Collator

    return Collator()

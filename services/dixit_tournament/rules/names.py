"""What an entrant may be called."""

import unicodedata

from dixit_text.names import looks_blank
from dixit_tournament.errors import RosterError

MAX_NAME_LENGTH = 40

# These reorder the text after them, so a name could garble its neighbours on a sheet.
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def clean_name(text: str) -> str:
    """The name as typed, without the spaces around it."""
    name = text.strip()
    if len(name) > MAX_NAME_LENGTH:
        raise RosterError(
            f"The name {name[:20] + '…'!r} has {len(name)} characters; "
            f"the limit is {MAX_NAME_LENGTH}.",
            "long_name",
            name=name[:20] + "…",
            count=len(name),
            most=MAX_NAME_LENGTH,
        )
    if any(
        unicodedata.category(character) in {"Cc", "Cs", "Zl", "Zp"}
        or unicodedata.bidirectional(character) in _DIRECTION_CONTROLS
        for character in name
    ):
        raise RosterError(
            f"The name {name!r} contains a line break, tab or control character.", "bad_name"
        )
    if looks_blank(name):
        raise RosterError("The name is empty.", "no_name")
    return name

"""Showing users' text in a terminal."""

import re

# Escape sequences begin with a control character; the rest would reorder what follows them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """The text on one line, with no power over the terminal. Give it to rich as `Text`."""
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)

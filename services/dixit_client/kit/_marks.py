"""Text that is in no markup yet. Control characters mark its parts, and a `Markup` renders them.

Other people's text loses its control characters as it is marked, so it cannot forge a mark.
"""

import re
from datetime import datetime

THEIRS, CODE, LINK, TIME = "1234"
PART = re.compile("\x02(.)([^\x03]*)\x03")
BOLD = re.compile("\x0e([^\x0f]*)\x0f")

# The later ones would reorder what follows them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_ALL_MARKS = re.compile("\x024[0-9]+ |\x02.|[\x03\x0e\x0f\u2068\u2069]")


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(lambda c: " " if c[0].isspace() else "\ufffd", text).split())


def theirs(text: str) -> str:
    return f"\x02{THEIRS}{one_line(text)}\x03"


def code(command: str) -> str:
    return f"\x02{CODE}{command}\x03"


def link(url: str) -> str:
    return f"\x02{LINK}{url}\x03"


def time(at: datetime, in_words: str) -> str:
    return f"\x02{TIME}{int(at.timestamp())} {in_words}\x03"


def bold(marked: str) -> str:
    return f"\x0e{marked}\x0f"


def unmarked(marked: str) -> str:
    """For a place that reads no markup, such as a terminal or a picture's description."""
    return _ALL_MARKS.sub("", marked)

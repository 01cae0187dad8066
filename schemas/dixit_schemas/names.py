"""When two names are the same. Commands find a player or an entrant by this."""

import unicodedata


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, encoding or invisible marks."""
    if not name.isascii():
        visible = "".join(c for c in name if unicodedata.category(c) != "Cf")
        name = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", visible).casefold())
    return " ".join(name.casefold().split())

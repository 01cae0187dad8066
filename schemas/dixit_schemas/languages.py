"""The languages that a host speaks, by their BCP 47 tags."""

from typing import Literal, get_args

Language = Literal["en", "fr", "de", "es", "it", "pt", "pl", "ru", "ja", "ar"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
RIGHT_TO_LEFT = frozenset({"ar"})

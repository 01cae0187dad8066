"""What a check has found."""

from typing import Literal

from msgspec import Struct


class Finding(Struct, frozen=True):
    """A `fault` stalls games or can lose them. A `warning` is worth mending."""

    about: str
    verdict: Literal["good", "warning", "fault", "unknown"]
    found: str
    advice: str | None = None

"""Counts, sizes and lengths of time, as an operator types and reads them."""

import re
from collections.abc import Mapping

_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_RETENTION = {"d": 86_400, "h": 3_600, "min": 60, "s": 1}
_BYTES = {"tb": 10**12, "gb": 10**9, "mb": 10**6, "kb": 10**3}
_BINARY = {"tib": 2**40, "gib": 2**30, "mib": 2**20, "kib": 2**10}


def read_seconds(text: str) -> int:
    return _read(text, _SECONDS, "a length of time, such as 30d, 12h or 90m")


def read_retention(text: str) -> int:
    """Whoever means six months by `6m` must not lose every game in six minutes."""
    if text.strip().lower().endswith("m"):
        raise ValueError("m could mean minutes or months; give days or min, as in 180d or 30min")
    return _read(text, _RETENTION, "a length of time, such as 30d, 12h or 90min")


def read_bytes(text: str) -> int:
    return _read(text, _BYTES | _BINARY, "a size, such as 500MB or 20GB")


def read_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ValueError("give a whole number, or off")
    return int(text)


def show_retention(seconds: int) -> str:
    units = _RETENTION.items()
    return next(f"{seconds // size}{unit}" for unit, size in units if not seconds % size)


def counted(number: int, thing: str, things: str | None = None) -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"


def _read(text: str, units: Mapping[str, int], wanted: str) -> int:
    found = re.fullmatch(r"([0-9]{1,5}(?:\.[0-9]+)?) ?([a-z]+)", text.strip().lower())
    if found is None or found[2] not in units:
        raise ValueError(f"give {wanted}, or off")
    amount = round(float(found[1]) * units[found[2]])
    if amount == 0:
        raise ValueError("0 would leave nothing; for no limit, give off")
    return amount

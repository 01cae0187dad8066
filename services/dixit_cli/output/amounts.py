"""Counts, sizes and lengths of time, as an operator types and reads them."""

import re
from collections.abc import Mapping

_SECONDS = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}
_BYTES = {"tb": 10**12, "gb": 10**9, "mb": 10**6, "kb": 10**3}
_BINARY = {"tib": 2**40, "gib": 2**30, "mib": 2**20, "kib": 2**10}


def read_seconds(text: str) -> int:
    return _read(text, _SECONDS, "a length of time, such as 30d, 12h or 90m")


def read_bytes(text: str) -> int:
    return _read(text, _BYTES | _BINARY, "a size, such as 500MB or 20GB")


def read_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise ValueError("give a whole number, or off")
    return int(text)


def show_seconds(seconds: int) -> str:
    return next(f"{seconds // size}{unit}" for unit, size in _SECONDS.items() if not seconds % size)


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

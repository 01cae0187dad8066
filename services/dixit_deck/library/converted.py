"""What a worker hands back. It stands apart, so that the gateway reads it without Pillow."""

from typing import NamedTuple

from dixit_schemas.uploads import Skipped


class Converted(NamedTuple):
    """`original` is the id that the file itself would have as a card."""

    file: str
    card: bytes
    source: bytes
    original: str
    pages: int


class Batch(NamedTuple):
    """`next` is the place of the file to go on from."""

    cards: list[Converted]
    skipped: list[Skipped]
    next: int | None

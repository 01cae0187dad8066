"""Making many files into cards, and noting each one that is left out."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePosixPath

from dixit_deck.library.errors import DeckError
from dixit_deck.library.packing import Words
from dixit_deck.library.pictures import as_card
from dixit_deck.library.sources import File

# Each may hold a few hundred megabytes while it works on the largest picture.
_MOST_WORKERS = 4


def gather(
    files: Sequence[File],
    words: Mapping[PurePosixPath, Words],
    crop: bool,
    done: Callable[[File, str | None], None],
) -> dict[bytes, Words]:
    """`done` hears of each file in turn, with the reason if it was skipped."""

    def convert(file: File) -> bytes | DeckError:
        if not file.is_picture:
            return DeckError("Only JPEG, PNG and WebP pictures are read.")
        try:
            return as_card(file.read(), crop)
        except DeckError as error:
            # Its traceback would keep the whole picture in memory.
            return DeckError(str(error))

    cards: dict[bytes, Words] = {}
    firsts: dict[bytes, File] = {}
    workers = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
    # Pillow warns of odd metadata, which is dropped, and of sizes that are refused.
    with warnings.catch_warnings(action="ignore"):
        try:
            for file, card in zip(files, workers.map(convert, files), strict=True):
                if isinstance(card, DeckError):
                    done(file, str(card))
                    continue
                if cards.get(card, Words()) == Words():
                    cards[card] = words.get(file.path, Words())
                first = firsts.setdefault(card, file)
                done(file, None if first is file else f"It is the same picture as {first.path}.")
        finally:
            workers.shutdown(cancel_futures=True)
    return cards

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

_MOST_WORKERS = 4
NO_PICTURE = (
    "Its name is not that of a JPEG, HEIC, PNG, WebP, AVIF, TIFF, GIF or BMP picture. "
    "If it is one in another format, export it as JPEG."
)


def gather(
    files: Sequence[File],
    words: Mapping[PurePosixPath, Words],
    crop: bool,
    done: Callable[[File, str | None], None],
) -> dict[bytes, Words]:
    """`done` hears of each file in turn, with a message if it, or a part of it, was skipped."""

    def convert(file: File) -> tuple[bytes, int] | DeckError:
        if not file.is_picture:
            return DeckError(file.why_left_out or NO_PICTURE)
        try:
            with file.contents() as original:
                return as_card(original, crop)
        except DeckError as error:
            # Its traceback would keep the whole picture in memory.
            return DeckError(str(error))

    cards: dict[bytes, Words] = {}
    firsts: dict[bytes, File] = {}
    workers = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS))
    # Pillow warns of odd metadata, which is dropped, and of sizes that are refused.
    with warnings.catch_warnings(action="ignore"):
        try:
            for file, made in zip(files, workers.map(convert, files), strict=True):
                if isinstance(made, DeckError):
                    done(file, f"Skipped {file.path}: {made}")
                    continue
                card, pages = made
                if cards.get(card, Words()) == Words():
                    cards[card] = words.get(file.path, Words())
                if (first := firsts.setdefault(card, file)) is not file:
                    done(file, f"Skipped {file.path}: It is the same picture as {first.path}.")
                elif pages > 1:
                    cure = "Save each as a file of its own."
                    done(file, f"Skipped all but one of the {pages} pages of {file.path}. {cure}")
                else:
                    done(file, None)
        finally:
            workers.shutdown(cancel_futures=True)
    return cards

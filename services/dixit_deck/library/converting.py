"""What a gateway's worker process does with an uploaded file. Nothing else decodes one."""

import resource
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path, PurePosixPath

from dixit_bus.clock import elapsed
from dixit_deck.library.captions import captions_among, read_captions
from dixit_deck.library.converted import Batch, Converted
from dixit_deck.library.decoding import decode
from dixit_deck.library.errors import DeckError
from dixit_deck.library.gathering import NO_PICTURE
from dixit_deck.library.pictures import SIZE, card_from, source_from
from dixit_deck.library.sources import File, files_in, named_files
from dixit_schemas.decks import Card
from dixit_schemas.ids import content_id
from dixit_schemas.uploads import CaptionsRead, Skipped

_MOST_MEMORY = 1500 * 2**20
# Then the worker is another caller's for a while.
_BATCH_SECONDS, _BATCH_FILES = 2, 24
_LARGEST_CARD = 2**20


def convert(path: Path, name: str, start: int, with_sources: bool) -> Batch:
    """Some of the files from `start` on. The file called `name` is a ZIP, or else a picture."""
    cards, skipped, give_way = list[Converted](), list[Skipped](), elapsed() + _BATCH_SECONDS
    with _bounded(), _files(path, name) as files:
        captions = captions_among(files)
        for place, file in enumerate(files[start:], start):
            if cards and (elapsed() > give_way or len(cards) == _BATCH_FILES):
                return Batch(cards, skipped, place)
            if file is captions:
                continue
            try:
                cards.append(_converted(file, with_sources))
            except DeckError as error:
                skipped.append(Skipped(str(file.path), error.detail or "damaged", str(error)))
    return Batch(cards, skipped, None)


def turn(source: bytes, degrees: int) -> bytes:
    picture, _ = decode(BytesIO(source), max(SIZE))
    return card_from(picture.rotate(-degrees, expand=True))


def captions(path: Path, name: str, pictures: Sequence[str] | None) -> CaptionsRead:
    """Those for the `pictures`, which by default are the ZIP's own."""
    with _bounded(), _files(path, name) as files:
        if (table := captions_among(files)) is None:
            return CaptionsRead((), ())
        own = [file.path for file in files if file.is_picture]
        read = read_captions(table, own if pictures is None else [*map(PurePosixPath, pictures)])
    cards = (Card(str(file), w.caption, w.themes, w.clues) for file, w in read.words.items())
    strays = (
        Skipped(f"{table.path}:{row}", "stray_row", f"No picture is called “{called[:100]}”.")
        for row, called in read.strays.items()
    )
    return CaptionsRead(tuple(cards), tuple(strays))


def _converted(file: File, with_source: bool) -> Converted:
    if not file.is_picture:
        raise DeckError(file.why_left_out or NO_PICTURE, "hidden" if file.why_left_out else "other")
    with file.contents() as original:
        digest = content_id(original.read(_LARGEST_CARD))
        original.seek(0)
        picture, pages = decode(original, max(SIZE))
    source = source_from(picture) if with_source else b""
    return Converted(str(file.path), card_from(picture), source, digest, pages)


@contextmanager
def _files(path: Path, name: str) -> Iterator[list[File]]:
    if not name.lower().endswith(".zip"):
        yield named_files(path, name)
        return
    with files_in(path, uploaded=True) as files:
        yield files


@contextmanager
def _bounded() -> Iterator[None]:
    """The readers plan their memory. This is for a file that makes them miscalculate."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, before[1]))
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise DeckError("It needs too much memory.", "too_large") from None
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, before)

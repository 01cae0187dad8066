"""The files in a folder or ZIP that someone brings as a deck."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from dixit_deck.library.errors import DeckError

MOST_PICTURES = 2_000
MOST_MEGABYTES = 25

_MOST_FILES = 10 * MOST_PICTURES
_PICTURES = {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp"}
_LITTER = {"__macosx", "@eadir", "thumbs.db", "desktop.ini", "icon\r"}


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path, top: Path) -> "File":
        return cls(PurePosixPath(path.relative_to(top)), lambda: path.open("rb"))

    @property
    def is_picture(self) -> bool:
        return self.path.suffix.lower() in _PICTURES

    def read(self) -> bytes:
        most = MOST_MEGABYTES * 2**20
        try:
            with self.open() as stream:
                content = stream.read(most + 1)
        # Each of ZIP's compressions has errors of its own.
        except Exception as error:
            cause = getattr(error, "strerror", None) or "damaged, or behind a password"
            raise DeckError(f"It cannot be read ({cause}).") from error
        if len(content) > most:
            raise DeckError(f"It is over the limit of {MOST_MEGABYTES} MB.")
        return content


@contextmanager
def files_in(source: Path) -> Iterator[list[File]]:
    """In order of path, without what operating systems and programs leave behind."""
    if source.is_dir():
        yield _counted(_walk(source))
        return
    try:
        archive = ZipFile(source)
    except (BadZipFile, OSError, ValueError, NotImplementedError) as error:
        raise DeckError(f"{source} is neither a folder nor a readable ZIP file.") from error
    with archive:
        yield _counted(_members(archive))


def _is_litter(name: str) -> bool:
    return name.lower() in _LITTER or (name.startswith((".", "~$")) and name != "..")


def _walk(top: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise DeckError(f"The folder {error.filename} cannot be read ({error.strerror}).")

    for folder, folders, names in os.walk(top, onerror=refuse):
        folders[:] = [name for name in folders if not _is_litter(name)]
        for path in (Path(folder, name) for name in names if not _is_litter(name)):
            # Opening a pipe would wait for ever. A broken link is kept, to be named later.
            if path.is_file() or not path.exists():
                yield File.at(path, top)


def _members(archive: ZipFile) -> Iterator[File]:
    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        path = PurePosixPath(name)
        if not name.endswith("/") and not any(map(_is_litter, path.parts)):
            yield File(path, partial(archive.open, member))


def _counted(found: Iterator[File]) -> list[File]:
    files, pictures = [], 0
    for file in found:
        files.append(file)
        pictures += file.is_picture
        if pictures > MOST_PICTURES or len(files) > _MOST_FILES:
            raise DeckError(
                f"A deck has up to {MOST_PICTURES:,} pictures, among up to {_MOST_FILES:,} files, "
                "and there are more here. Split them into several decks."
            )
    return sorted(files, key=lambda file: (len(file.path.parts), file.path.stem, file.path))

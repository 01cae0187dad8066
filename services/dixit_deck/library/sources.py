"""The files in a folder or ZIP that someone brings as a deck."""

import copy
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, NoReturn
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from dixit_deck.library.errors import DeckError
from dixit_schemas import limits

MOST_PICTURES = limits.DECK_CARDS
MOST_MEGABYTES = 200
PICTURE_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".apng", ".webp", ".gif", ".bmp"),
    *(".heic", ".heif", ".hif", ".avif", ".tif", ".tiff", ".jp2", ".pnm", ".ppm", ".pgm", ".pbm"),
)

_MOST_FILES = 10 * MOST_PICTURES
_LITTER = {"__macosx", "@eadir", "thumbs.db", "desktop.ini", "icon\r", ".ds_store", ".localized"}
_TOO_LARGE = f"It is over the limit of {MOST_MEGABYTES} MB."
_UNPACK = "Unpack the ZIP file, and add the folder."
_DEFLATE64, _ENCRYPTED, _UTF8 = 9, 0x1, 0x800


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    why_left_out: str | None = None

    @classmethod
    def at(cls, path: Path, top: Path) -> "File":
        """Its path starts from `top`, if it lies within that."""
        path, top = path.absolute(), top.absolute()
        shown = path.relative_to(top) if path.is_relative_to(top) else path
        return cls(PurePosixPath(shown), lambda: path.open("rb"))

    @classmethod
    def left_out(cls, path: PurePosixPath, why: str) -> "File":
        def refuse() -> NoReturn:
            raise DeckError(why)

        return cls(path, refuse, why)

    @property
    def is_picture(self) -> bool:
        return not self.why_left_out and self.path.suffix.lower() in PICTURE_SUFFIXES

    @contextmanager
    def contents(self) -> Iterator[IO[bytes]]:
        try:
            stream = self.open()
        except DeckError:
            raise
        # Each of ZIP's compressions has errors of its own.
        except Exception as error:
            cause = getattr(error, "strerror", None) or "the ZIP file is damaged"
            raise DeckError(f"It cannot be read ({cause}).") from error
        with stream:
            if stream.seek(0, os.SEEK_END) > MOST_MEGABYTES * 2**20:
                raise DeckError(_TOO_LARGE, "too_large")
            stream.seek(0)
            yield stream


@contextmanager
def files_in(source: Path, uploaded: bool = False) -> Iterator[list[File]]:
    """In order of path, without what operating systems and programs leave behind."""
    if source.is_dir():
        yield _counted(_walk(source, source))
        return
    try:
        archive = ZipFile(source)
    except (BadZipFile, OSError, ValueError, NotImplementedError) as error:
        what = "This is not" if uploaded else f"{source} is neither a folder nor"
        raise DeckError(f"{what} a readable ZIP file.", "damaged") from error
    with archive:
        yield _counted(_members(archive))


def named_files(source: Path, name: str) -> list[File]:
    """One file under a name of its own, unless that marks it as litter."""
    path = PurePosixPath(name)
    if any(map(_is_litter, path.parts)):
        return []
    hidden = any(map(_is_hidden, path.parts))
    return [_hidden(path) if hidden else File(path, lambda: source.open("rb"))]


def _is_litter(name: str) -> bool:
    return name.lower() in _LITTER or name.startswith(("._", "~$", ".~lock."))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") and name != ".."


def _hidden(path: PurePosixPath) -> File:
    # A phone keeps deleted and private photographs under such names.
    return File.left_out(path, "It is hidden. Take the dot off its name to use it.")


def _walk(folder: Path, top: Path) -> Iterator[File]:
    try:
        paths = [path for path in folder.iterdir() if not _is_litter(path.name)]
    except OSError as error:
        raise DeckError(f"The folder {folder} cannot be read ({error.strerror}).") from error
    for path in paths:
        file = File.at(path, top)
        if _is_hidden(path.name):
            yield _hidden(file.path)
        elif path.is_dir() and path.is_symlink():
            yield File.left_out(file.path, "It is a link to a folder. Copy the folder to use it.")
        elif path.is_dir():
            yield from _walk(path, top)
        elif path.exists() and not path.is_file():
            yield File.left_out(file.path, "It is a pipe or a device, not a file.")
        else:
            yield file


def _members(archive: ZipFile) -> Iterator[File]:
    hidden = set()
    for member in archive.infolist():
        name = _name_of(member).replace("\\", "/")
        path = PurePosixPath(name)
        if name.endswith("/") or any(map(_is_litter, path.parts)):
            continue
        if tops := [part for part in (path, *path.parents) if _is_hidden(part.name)]:
            hidden.add(tops[-1])
        else:
            yield File(path, partial(_unpacked, archive, member))
    yield from map(_hidden, hidden)


def _name_of(member: ZipInfo) -> str:
    """macOS writes UTF-8 without the flag that says so."""
    if not member.flag_bits & _UTF8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _unpacked(archive: ZipFile, member: ZipInfo) -> IO[bytes]:
    """On the disk, since a scan can be as large as its pixels, and its reader seeks in it."""
    if member.flag_bits & _ENCRYPTED:
        raise DeckError(f"It is behind a password. {_UNPACK}", "packed")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED, _DEFLATE64):
        raise DeckError(f"It is packed in an unusual way. {_UNPACK}", "packed")
    if member.file_size > MOST_MEGABYTES * 2**20:
        raise DeckError(_TOO_LARGE, "too_large")
    file, checksum = TemporaryFile(), 0  # noqa: SIM115
    for chunk in _chunks(archive, member):
        file.write(chunk)
        checksum = zlib.crc32(chunk, checksum)
        if file.tell() > member.file_size:
            break
    if (file.tell(), checksum) != (member.file_size, member.CRC):
        file.close()
        raise BadZipFile(member.filename)
    return file


def _chunks(archive: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    if member.compress_type != _DEFLATE64:
        with archive.open(member) as stream:
            yield from iter(partial(stream.read, 2**20), b"")
        return
    from inflate64 import Inflater

    # Windows packs large folders so. zipfile cannot inflate it, but can hand it over as it is.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = ZIP_STORED, member.compress_size
    del packed.CRC
    with archive.open(packed) as stream:
        # A kilobyte can inflate to 30 MB.
        yield from map(Inflater().inflate, iter(partial(stream.read, 1024), b""))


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

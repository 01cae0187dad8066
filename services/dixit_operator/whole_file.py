"""Writing a file that appears whole and on the disk, or not at all."""

import fcntl
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from dixit_bus.errors import SetupError

_DRAFTS_FOLDER = re.compile(r"\.(?P<name>.+)\.\w{8}\.part")


@dataclass
class Draft:
    """`path` is where it will appear. It may be changed to another in the same folder."""

    file: IO[bytes]
    path: Path

    def from_the_disk(self) -> IO[bytes]:
        """For reading, and not from the system's cache where that can be helped."""
        self.file.flush()
        os.fsync(self.file.fileno())
        if sys.platform == "linux":
            os.posix_fadvise(self.file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        return Path(self.file.name).open("rb")


@contextmanager
def whole_file(path: Path, private: bool = True) -> Iterator[Draft]:
    try:
        _clear_abandoned_drafts(path.parent)
        with tempfile.TemporaryDirectory(".part", f".{path.name}.", path.parent) as folder:
            hidden = Path(folder, path.name)
            hidden.touch(mode=0o600 if private else 0o666)
            with hidden.open("wb") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                yield (draft := Draft(file, path))
                file.flush()
                os.fsync(file.fileno())
                hidden.replace(draft.path)
        sync(path.parent)
    except OSError as error:
        raise SetupError(f"Cannot write {path} ({error.strerror}).") from error


def sync(path: Path) -> None:
    """Put a file's content, or a folder's list of names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _clear_abandoned_drafts(parent: Path) -> None:
    """Those of processes that were killed. A draft is locked while it is being written."""
    for folder in parent.glob(".*.part"):
        if named := _DRAFTS_FOLDER.fullmatch(folder.name):
            with suppress(OSError), (folder / named["name"]).open("rb") as draft:
                fcntl.flock(draft, fcntl.LOCK_EX | fcntl.LOCK_NB)
                Path(draft.name).unlink()
                folder.rmdir()

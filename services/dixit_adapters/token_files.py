"""Files that hold tokens."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from dixit_adapters.errors import MistakeError

T = TypeVar("T", bound=Struct)


def save(path: Path, value: Struct) -> None:
    """Whole or not at all, on the disk, and for this user's eyes only."""
    try:
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
            draft.write(json.encode(value))
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
        # The host keeps a seat through a power cut, so the only copy of its token must last too.
        for folder in path.parent, path.parent.parent:
            _sync(folder)
    except OSError as error:
        raise MistakeError(f"Cannot write {path} ({error.strerror}).") from error


def _sync(folder: Path) -> None:
    """A folder that this user may not list is not one that was just made for them."""
    with suppress(PermissionError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def load(path: Path, kind: type[T]) -> T | None:
    try:
        return json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise MistakeError(f"Cannot read {path} ({error.strerror}).") from error
    except (DecodeError, UnicodeError) as error:
        raise MistakeError(f"{path} is damaged, or is another kind of file ({error}).") from error

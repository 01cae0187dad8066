"""Files that hold tokens."""

import os
import tempfile
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from dixit_adapters.errors import MistakeError

T = TypeVar("T", bound=Struct)


def save(path: Path, value: Struct) -> None:
    """Whole or not at all, and for this user's eyes only."""
    try:
        path.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
            draft.write(json.encode(value))
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    except OSError as error:
        raise MistakeError(f"Cannot write {path} ({error.strerror}).") from error


def load(path: Path, kind: type[T]) -> T | None:
    try:
        return json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise MistakeError(f"Cannot read {path} ({error.strerror}).") from error
    except (DecodeError, UnicodeError) as error:
        raise MistakeError(f"{path} is damaged, or is another kind of file ({error}).") from error

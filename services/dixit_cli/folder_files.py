"""The files in a data folder that belong in a backup: those that the host cannot make again."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import DecodeError, json

from dixit_adapters.chat_secret import ChatSecret
from dixit_adapters.forum.state import State
from dixit_adapters.terminal.saved_seats import SavedSeat
from dixit_bus.errors import SetupError
from dixit_cli.supervisor.folder import Folder
from dixit_operator.backup.file import Record

_LARGEST_BYTES = 2**20
_REMOVED_BY_REPAIR = re.compile(r"removed-\w+-\d+")


def files_in(folder: Folder) -> Iterator[Record]:
    for path in sorted([*folder.path.glob("*"), *folder.path.glob("*/*")]):
        record = Record("file", path.relative_to(folder.path).as_posix())
        try:
            if record.is_well_named and path.is_file() and path.stat().st_size <= _LARGEST_BYTES:
                record = record._replace(data=path.read_bytes())
                if _belongs(record):
                    yield record
        except FileNotFoundError:
            continue
        except OSError as error:
            raise SetupError(f"Cannot read {path} ({error.strerror}).") from error


def put_back(folder: Folder, record: Record) -> None:
    """One that is there already is newer than the backup's."""
    path = folder.path / record.name
    if _belongs(record) and not path.exists():
        Folder(path.parent).write(path.name, record.data)


def _belongs(record: Record) -> bool:
    """A forum game's file may have any name, so it is known by its content."""
    for kind in State, SavedSeat, ChatSecret:
        with suppress(DecodeError, UnicodeError, RecursionError):
            json.decode(record.data, type=kind)
            return True
    return _REMOVED_BY_REPAIR.fullmatch(record.name) is not None

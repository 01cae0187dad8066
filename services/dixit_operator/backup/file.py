"""The backup file. Every later release must read what this one writes.

It is gzip. Inside, one line of JSON is the header. Then each record is a line of JSON, that many
bytes, and a line break. The last record is `end`.
"""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Annotated, Literal, NamedTuple

from msgspec import DecodeError, Meta, Struct, json

from dixit_bus.errors import SetupError
from dixit_schemas.commit import FORMAT
from dixit_schemas.ids import GAME_ID

VERSION = 2

# `withdrawn` names a game that left the log during the backup: its `commit` records do not count.
# `lacking` names, in words, something that the host had and could not read.
Kind = Literal[
    "file",
    "setting",
    "club",
    "tournament",
    "commit",
    "withdrawn",
    "archived",
    "chat",
    "deck",
    "lacking",
    "end",
]

_LONGEST_LINE = 4096
_LARGEST_RECORD = 64 * 2**20
# Most names become part of a subject.
_NAMES: dict[Kind, re.Pattern[str]] = {
    "file": re.compile(r"[^/.\0][^/\0]*(/[^/.\0][^/\0]*)?"),
    "setting": re.compile(r"[\w=-]+(\.[\w=-]+)*", re.ASCII),
    "club": GAME_ID,
    "tournament": re.compile(r"[\w-]+", re.ASCII),
    "commit": GAME_ID,
    "withdrawn": GAME_ID,
    "archived": GAME_ID,
    "chat": GAME_ID,
    "deck": re.compile(".+"),
    "lacking": re.compile(".+"),
    "end": re.compile(""),
}


class _Versions(Struct, frozen=True):
    backup: Literal["dixit-host"]
    version: int
    log_format: int


class Header(_Versions, frozen=True):
    id: str
    made: datetime


class _Label(Struct):
    kind: Kind
    name: str
    bytes: Annotated[int, Meta(ge=0, le=_LARGEST_RECORD)]


class Record(NamedTuple):
    kind: Kind
    name: str
    data: bytes = b""

    @property
    def is_well_named(self) -> bool:
        return _NAMES[self.kind].fullmatch(self.name) is not None


class Contents(Struct):
    games: int = 0
    tournaments: int = 0
    decks: int = 0
    settings: int = 0
    chat_messages: int = 0
    clubs: int = 0


class Census:
    """Counts records as they pass. It remembers the games of the log, never those archived."""

    def __init__(self) -> None:
        self.logged: set[str] = set()
        self.withdrawn: set[str] = set()
        self.lacks: list[str] = []
        self.files: list[Record] = []
        self.largest_message = 0
        self._tournaments: set[str] = set()
        self._clubs: set[str] = set()
        self._counts = dict.fromkeys(_NAMES, 0)

    def add(self, record: Record) -> None:
        kind, name, data = record
        if kind == "commit":
            self.logged.add(name)
        elif kind == "withdrawn":
            self.logged.discard(name)
            self.withdrawn.add(name)
        elif kind == "tournament":
            self._tournaments.add(name)
        elif kind == "club":
            self._clubs.add(name)
        elif kind == "file":
            self.files.append(record)
        elif kind == "lacking":
            self.lacks.append(name)
        if kind not in ("deck", "file"):
            self.largest_message = max(self.largest_message, len(data))
        self._counts[kind] += kind != "deck" or name.startswith("deck/")

    @property
    def contents(self) -> Contents:
        counts = self._counts
        games = len(self.logged) + counts["archived"]
        others = counts["deck"], counts["setting"], counts["chat"]
        return Contents(games, len(self._tournaments), *others, len(self._clubs))


class Writer:
    def __init__(self, file: IO[bytes], id: str, made: datetime) -> None:
        # Level 3 takes a third of the default's time, on a machine that is also hosting games.
        self._file = gzip.GzipFile("", "wb", compresslevel=3, fileobj=file)
        self._file.write(json.encode(Header("dixit-host", VERSION, FORMAT, id, made)) + b"\n")

    def add(self, record: Record) -> None:
        label = json.encode(_Label(record.kind, record.name, len(record.data)))
        self._file.write(b"%b\n%b\n" % (label, record.data))

    def finish(self) -> None:
        self.add(Record("end", ""))
        self._file.close()


class Reader:
    """Reads from the start. Any fault is a SetupError, at the latest after the last record."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self._file = gzip.GzipFile(fileobj=file, mode="rb")
        with _reading("This file is no dixit-host backup"):
            line = self._file.readline(_LONGEST_LINE)
            found = json.decode(line, type=_Versions)
            if found.version > VERSION or found.log_format > FORMAT:
                raise SetupError(
                    "This backup was made by a later release. "
                    "Upgrade dixit-host. Nothing was changed."
                )
            self.header = json.decode(line, type=Header)

    def __iter__(self) -> Iterator[Record]:
        while (record := self._next()).kind != "end":
            yield record

    def _next(self) -> Record:
        with _reading("This backup is damaged"):
            if not (line := self._file.readline(_LONGEST_LINE)):
                raise EOFError
            label = json.decode(line, type=_Label)
            record = Record(label.kind, label.name, self._file.read(label.bytes))
            if not (line_break := self._file.read(1)):
                raise EOFError
            # Only reading past the end makes gzip compare its checksum.
            trailing = record.kind == "end" and self._file.read(1)
            if line_break != b"\n" or trailing or not record.is_well_named:
                raise DecodeError
        return record


@contextmanager
def _reading(fault: str) -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise SetupError("This backup is cut off. Copy it again. Nothing was changed.") from error
    except (gzip.BadGzipFile, zlib.error, DecodeError, UnicodeError) as error:
        raise SetupError(f"{fault}. Nothing was changed.") from error

"""Games, players, rounds, votes and timings, each as a CSV or Parquet file."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import UTC, datetime
from functools import lru_cache
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, get_args

from msgspec.structs import astuple, fields

from dixit_operator.search import queries
from dixit_operator.search.clock_times import local
from dixit_operator.search.database import Database
from dixit_operator.search.rows import GameRow, PlayerRow, RoundRow, Row, TimingRow, VoteRow
from dixit_operator.whole_file import whole_file
from dixit_text.spreadsheet import guarded

Format = Literal["csv", "parquet"]

TABLES: Mapping[str, type[Row]] = {
    "games": GameRow,
    "players": PlayerRow,
    "rounds": RoundRow,
    "votes": VoteRow,
    "timings": TimingRow,
}
_GAMES_A_BATCH = 1_000

_Columns = Mapping[str, type]
_Write = Callable[[Sequence[tuple[Any, ...]]], None]


def files_in(folder: Path, format: Format) -> dict[str, Path]:
    return {name: folder / f"{name}.{format}" for name in TABLES}


def write(
    database: Database, wanted: queries.Wanted, folder: Path, format: Format
) -> dict[str, int]:
    """Returns each table's number of rows. A game's id is its invitation, so files are private."""
    counts = dict.fromkeys(TABLES, 0)
    with ExitStack() as stack:
        writers = {}
        for name, path in files_in(folder, format).items():
            file = stack.enter_context(whole_file(path)).file
            writers[name] = stack.enter_context(_FORMATS[format](file, _columns(TABLES[name])))
        games = queries.whole(database, wanted)
        while batch := list(islice(games, _GAMES_A_BATCH)):
            rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in TABLES}
            for id, listing, play in batch:
                parts: list[Sequence[Row]] = [[listing.game], listing.players]
                parts += [play.rounds, play.votes, play.timings]
                for name, part in zip(TABLES, parts, strict=True):
                    rows[name] += [(id, *astuple(row)) for row in part]
            for name, written in rows.items():
                writers[name](written)
                counts[name] += len(written)
    return counts


def _columns(row: type[Row]) -> _Columns:
    """Any column may be null."""
    return {"game": str} | {one.name: (get_args(one.type) or [one.type])[0] for one in fields(row)}


@contextmanager
def _csv(file: IO[bytes], columns: _Columns) -> Iterator[_Write]:
    shown: dict[type, Callable[[Any], object]] = {
        str: lru_cache(2**14)(guarded),
        bool: lambda value: "true" if value else "false",
        datetime: lambda value: local(value, UTC).isoformat(timespec="microseconds"),
    }
    shows = [shown.get(kind, str) for kind in columns.values()]

    def write(rows: Sequence[tuple[Any, ...]]) -> None:
        text = StringIO()
        csv.writer(text).writerows(
            [None if value is None else show(value) for show, value in zip(shows, row, strict=True)]
            for row in rows
        )
        file.write(text.getvalue().encode())

    # Without the byte-order mark, Excel reads UTF-8 as the system's old code page.
    file.write(f"{','.join(columns)}\r\n".encode("utf-8-sig"))
    yield write


@contextmanager
def _parquet(file: IO[bytes], columns: _Columns) -> Iterator[_Write]:
    import pyarrow as arrow
    from pyarrow.parquet import ParquetWriter

    kinds = {str: arrow.string(), bool: arrow.bool_(), int: arrow.int64(), float: arrow.float64()}
    moment = arrow.timestamp("us", "UTC")
    schema = arrow.schema([(name, kinds.get(kind, moment)) for name, kind in columns.items()])
    with ParquetWriter(file, schema, compression="zstd") as writer:

        def write(rows: Sequence[tuple[Any, ...]]) -> None:
            if rows:
                writer.write_table(arrow.table(list(zip(*rows, strict=True)), schema=schema))

        yield write


_FORMATS: Mapping[Format, Callable[[IO[bytes], _Columns], AbstractContextManager[_Write]]] = {
    "csv": _csv,
    "parquet": _parquet,
}

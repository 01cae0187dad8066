"""Entrants from a CSV or XLSX file with a `name` column."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice

from msgspec import Struct

from dixit_schemas.tournament_setup import MOST_ENTRANTS
from dixit_tournament.errors import RosterError
from dixit_tournament.files.workbook import (
    MAX_COLUMNS,
    MAX_ROWS,
    TOO_MANY_ROWS,
    FailedFormula,
    read_sheets,
)
from dixit_tournament.rules.names import clean_name, name_key

MAX_ROSTER_BYTES = 10_000_000

_HEADER_WITHIN = 100
_SEPARATORS = ",;\t|"
_NO_HEADER = (
    f"No column is headed 'name' in the first {_HEADER_WITHIN} rows. "
    "Put that word in a cell of its own above the entrants' names."
)
_FILLER = "-_.?` "
_SAVE_AS = "Save it as CSV UTF-8 or XLSX."


class RosterEntry(Struct, frozen=True):
    name: str
    row: int
    extras: tuple[str, ...] = ()


class Roster(Struct, frozen=True):
    """Each entry has one extra for each of `extra_columns`, such as an e-mail address."""

    entries: tuple[RosterEntry, ...]
    extra_columns: tuple[str, ...] = ()


def read_roster(data: bytes, filename: str) -> Roster:
    """Raises `RosterError`, naming the row or the cause."""
    if len(data) > MAX_ROSTER_BYTES:
        raise RosterError(f"A roster's file may have up to {MAX_ROSTER_BYTES // 10**6} MB.")
    suffix = filename.lower().rpartition(".")[2]
    if suffix in ("xls", "ods", "numbers"):
        raise RosterError(f"A .{suffix} file cannot be read. {_SAVE_AS}")
    is_workbook = suffix == "xlsx" or data.startswith(b"PK\x03\x04")
    return _roster(_workbook_rows(data) if is_workbook else _csv_rows(data))


def _workbook_rows(data: bytes) -> list[list[str]]:
    sheets = {title: rows for title, rows in read_sheets(data).items() if _header_row(rows)}
    if len(sheets) > 1:
        raise RosterError(
            f"The sheets {' and '.join(map(repr, sheets))} each have a 'name' column. "
            "Hide or remove all but the roster."
        )
    return next(iter(sheets.values()), [])


def _csv_rows(data: bytes) -> list[list[str]]:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RosterError(f"The file is not UTF-8 (see line {line}). {_SAVE_AS}") from error
    if "\0" in text:
        raise RosterError(f"The file is not UTF-8 text: it has zero bytes. {_SAVE_AS}")

    separator = max(_SEPARATORS, key=lambda separator: _header_width(text, separator))
    rows: list[list[str]] = []
    try:
        for row in _parse(text, separator):
            if len(rows) == MAX_ROWS:
                raise RosterError(TOO_MANY_ROWS)
            rows.append(row)
    except csv.Error as error:
        raise RosterError(
            f"Row {len(rows) + 1}: a quotation mark is misplaced or never closed, "
            "or a cell is too long."
        ) from error
    if top := _header_row(rows):
        for number, row in enumerate(rows[top:], top + 1):
            # In `Smith, Ann` the separator may be part of the name, or may not.
            if any(cell.strip() for cell in row[len(rows[top - 1]) :]):
                raise RosterError(
                    f"Row {number} has more cells than the header. Give every column a heading, "
                    f"and put quotation marks around a name that contains {separator!r}."
                )
    return rows


def _parse(text: str, separator: str, *, strict: bool = True) -> Iterator[list[str]]:
    # Unless it is strict, a quotation mark left open swallows every row after it.
    lines = StringIO(text, newline="")
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
        yield row[: MAX_COLUMNS + 1]


def _header_width(text: str, separator: str) -> int:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(_parse(text, separator, strict=False), _HEADER_WITHIN))
    top = _header_row(rows)
    return len(rows[top - 1]) if top else 0


def _is_name_heading(cell: str) -> bool:
    return len(cell) < 100 and name_key(cell).rstrip(":* ") == "name"


def _header_row(rows: Sequence[Sequence[str]]) -> int | None:
    numbered = enumerate(rows[:_HEADER_WITHIN], 1)
    return next((number for number, row in numbered if any(map(_is_name_heading, row))), None)


def _roster(rows: list[list[str]]) -> Roster:
    top = _header_row(rows)
    if not top:
        raise RosterError(_NO_HEADER)
    header = [cell.strip() for cell in rows[top - 1]]
    column, *others = (i for i, cell in enumerate(header) if _is_name_heading(cell))
    if others:
        raise RosterError(f"Row {top}: more than one column is headed 'name'. Rename the others.")
    if any(header[MAX_COLUMNS:]):
        raise RosterError(f"Row {top}: a roster may have up to {MAX_COLUMNS} columns.")
    extras = [i for i, cell in enumerate(header) if cell and i != column]

    entries: dict[str, RosterEntry] = {}
    for number, row in enumerate(rows[top:], top + 1):
        cells = [cell.strip() for cell in row] + [""] * (len(header) - len(row))
        if column < len(row) and isinstance(row[column], FailedFormula):
            raise RosterError(
                f"Row {number}: the name is a formula without a result. Type it as text "
                "(with ' before a leading =), or open and save the workbook to calculate it."
            )
        if not any(cells) or cells == header:
            continue
        if len(entries) == MOST_ENTRANTS:
            raise RosterError(f"Row {number}: a roster holds up to {MOST_ENTRANTS:,} entrants.")
        if _is_name_heading(cells[column]):
            raise RosterError(f"Rows {top} and {number} both look like the header. Remove one.")
        try:
            name = clean_name(cells[column])
        except RosterError as error:
            raise RosterError(f"Row {number}: {error}") from None
        if not name.strip(_FILLER):
            raise RosterError(f"Row {number}: {name!r} is not a name. Fill it in or remove it.")
        if earlier := entries.get(key := name_key(name)):
            raise RosterError(
                f"Row {number}: {name!r} is the same name as {earlier.name!r} in row "
                f"{earlier.row}. Add an initial to one, or remove it."
            )
        entries[key] = RosterEntry(name, number, tuple(cells[i] for i in extras))
    if not entries:
        raise RosterError(f"There are no names below the header in row {top}.")
    return Roster(tuple(entries.values()), tuple(header[i] for i in extras))

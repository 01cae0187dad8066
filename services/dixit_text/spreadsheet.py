"""The rows under a header, from a CSV file or a workbook, however it was saved."""

import csv
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice

from msgspec import Struct

from dixit_schemas.names import name_key
from dixit_text.workbook import (
    MOST_BYTES,
    MOST_COLUMNS,
    MOST_ROWS,
    SAVE_AS,
    Sheet,
    SpreadsheetError,
    is_workbook,
    read_workbook,
    trouble,
)

IsHeader = Callable[[Sequence[str]], bool]

HEADER_WITHIN = 100
_HEADER_CHARACTERS = 500_000
# Where text would begin a formula, an exported CSV file has an apostrophe before it. A spreadsheet
# that expects semicolons starts a new cell after one, even inside quotes.
_FORMULA = r"(?='*[\t\r\n]|['\s]*[=+\-@\uff1d\uff0b\uff0d\uff20])"
_SEPARATOR, _FORMULA_INSIDE = r"(?<=[;\t\r\n])", r"""(?=[ "']*[=+\-@])"""
_TO_GUARD = re.compile(f"^{_FORMULA}|{_SEPARATOR}{_FORMULA_INSIDE}")
_GUARD = re.compile(f"^'{_FORMULA}|{_SEPARATOR}'{_FORMULA_INSIDE}")
_FAILED = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")


class Row(Struct, frozen=True):
    """`number` is as a spreadsheet shows it. There is a cell for each heading."""

    number: int
    cells: list[str]
    hidden: bool = False


class Spreadsheet(Struct, frozen=True):
    """`rows` leaves out blank rows and repeats of the header."""

    header: Row
    rows: list[Row]


def read_spreadsheet(data: bytes, *header_tests: IsHeader) -> Spreadsheet | None:
    """None if no row passes a test. A later test counts only if no row passes an earlier one.

    Raises `SpreadsheetError`. It may take seconds, so keep it off an event loop.
    """
    if len(data) > MOST_BYTES:
        raise SpreadsheetError(
            f"The file may have up to {MOST_BYTES // 10**6} MB.",
            "large_file",
            most=MOST_BYTES // 10**6,
        )
    sheets = read_workbook(data) if is_workbook(data) else None
    for is_header in header_tests:
        found = [
            (sheet, top)
            for sheet in (_csv(data, is_header) if sheets is None else sheets)
            if (top := _header_number(sheet.rows, is_header))
        ]
        if len(found) > 1:
            titles = " and ".join(repr(sheet.title) for sheet, _ in found[:2])
            raise SpreadsheetError(
                f"The sheets {titles} could each be meant. Hide or remove one.",
                "two_sheets",
                one=found[0][0].title,
                other=found[1][0].title,
            )
        if found:
            return _under_header(*found[0])
    return None


def heading_key(cell: str) -> str:
    """Equal for `First name`, `first_name:` and `First Name (required)*`."""
    words = re.sub(r"[_-]|\(.*\)", " ", cell[:100])
    return name_key(words).rstrip(":*?. ")


def is_failed_formula(cell: str) -> bool:
    return bool(_FAILED.fullmatch(cell))


def guarded(text: str) -> str:
    """For a CSV file: no spreadsheet runs it as a formula, and `read_spreadsheet` undoes it."""
    return _TO_GUARD.sub("'", text)


def _header_number(rows: Sequence[Sequence[str]], is_header: IsHeader) -> int | None:
    return next((n for n, row in enumerate(rows[:HEADER_WITHIN], 1) if is_header(row)), None)


def _under_header(sheet: Sheet, top: int) -> Spreadsheet:
    def tidy(row: Sequence[str]) -> list[str]:
        # Some programs leave a workbook's code for a carriage return in the text.
        return [cell.replace("_x000D_", "\r").strip() for cell in row]

    header = tidy(sheet.rows[top - 1])
    while not header[-1]:
        header.pop()
    if len(header) > MOST_COLUMNS:
        raise SpreadsheetError(
            f"Row {top}: the file may have up to {MOST_COLUMNS} columns.",
            "many_columns",
            row=top,
            count=MOST_COLUMNS,
        )
    rows = []
    for number, row in enumerate(sheet.rows[top:], top + 1):
        cells = tidy(row[: len(header)]) + [""] * (len(header) - len(row))
        if any(cells) and cells != header:
            rows.append(Row(number, cells, number in sheet.hidden))
    return Spreadsheet(Row(top, header), rows)


def _csv(data: bytes, is_header: IsHeader) -> list[Sheet]:
    text = _text(data)

    def header_width(separator: str) -> int:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(
                islice(_parse(text[:_HEADER_CHARACTERS], separator, strict=False), HEADER_WITHIN)
            )
        return next((len(row) for row in rows if is_header(row)), 0)

    separator = max(",;\t|", key=header_width)
    if not header_width(separator):
        return []
    rows: list[list[str]] = []
    try:
        rows.extend(islice(_parse(text, separator, strict=True), MOST_ROWS + 1))
    except csv.Error as error:
        raise SpreadsheetError(
            f"Row {len(rows) + 1}: a quotation mark is misplaced or never closed, "
            "or a cell is too long.",
            "quotation",
            row=len(rows) + 1,
        ) from error
    if len(rows) > MOST_ROWS:
        raise trouble("many_rows")
    if top := _header_number(rows, is_header):
        width = max(place for place, cell in enumerate(rows[top - 1], 1) if cell.strip())
        for number, row in enumerate(rows[top:], top + 1):
            # In `Smith, Ann` the separator may be part of the name, or may not.
            if any(cell.strip() for cell in row[width:]):
                raise SpreadsheetError(
                    f"Row {number} has more cells than the header. Give every column a heading, "
                    f"and put quotation marks around text that contains {separator!r}.",
                    "many_cells",
                    row=number,
                    separator=separator,
                )
    return [Sheet("", rows)]


def _text(data: bytes) -> str:
    try:
        # This tells UTF-8 from UTF-16. An old code page could only be guessed.
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SpreadsheetError(
            f"The file is not UTF-8 (see line {line}). {SAVE_AS}", "not_utf8", line=line
        ) from error
    if "\0" in text:
        raise SpreadsheetError(
            f"The file is not text: it has zero bytes. {SAVE_AS}", "unreadable_file"
        )
    return text


def _parse(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    # Unless it is strict, a quotation mark left open swallows every row after it.
    lines = StringIO(text, newline="")
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
        yield [_GUARD.sub("", cell) if "'" in cell else cell for cell in row[: MOST_COLUMNS + 1]]

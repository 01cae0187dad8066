"""Reads a workbook from standard input, and writes its sheets or what is wrong with it."""

import resource
import sys
from contextlib import suppress
from io import BytesIO

from msgspec import msgpack
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dixit_text import workbook
from dixit_text.workbook import MOST_COLUMNS, MOST_ROWS, Sheet, SpreadsheetError
from dixit_text.workbook_marks import marks_of

_LIMITS = {resource.RLIMIT_CPU: 4, resource.RLIMIT_DATA: 150 * 2**20, resource.RLIMIT_CORE: 0}


def _sheets(data: bytes) -> list[Sheet]:
    book, sheets, characters = CalamineWorkbook.from_filelike(BytesIO(data)), [], 0
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        cells = book.get_sheet_by_name(about.name)
        if cells.start is None or cells.end is None:
            continue
        if cells.end[0] >= MOST_ROWS:
            raise workbook.trouble("many_rows")
        margin = [""] * cells.start[1]
        rows = [
            (margin + [_text(cell) for cell in row[: MOST_COLUMNS + 1]])[: MOST_COLUMNS + 1]
            for row in cells.iter_rows()
        ]
        hidden, failed = marks_of(data, about.name)
        for number, column in failed:
            rows += ([] for _ in range(number - len(rows)))
            row = rows[number - 1]
            row += [""] * (column - len(row))
            row[column - 1] = "#N/A"
        # One long text can be in every cell at no cost to the file.
        characters += sum(len(row) + sum(map(len, row)) for row in rows)
        if characters > workbook.MOST_BYTES:
            raise workbook.trouble("large_workbook")
        sheets.append(Sheet(about.name, rows, frozenset(hidden)))
    return sheets


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _answer(data: bytes) -> list[Sheet] | str:
    try:
        return _sheets(data)
    except SpreadsheetError as error:
        return str(error.detail)
    # A reader fails wherever the damage is, and a panic in calamine is no Exception.
    except BaseException as error:
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            return "large_workbook"
        if "EncryptedPackage".encode("utf-16-le") in data:
            return "password"
        if b"Index/Document.iwa" in data:
            return "apple_numbers"
        return "unreadable_file"


if __name__ == "__main__":
    for kind, most in _LIMITS.items():
        # macOS refuses a limit on memory.
        with suppress(ValueError, OSError):
            resource.setrlimit(kind, (most, most))
    sys.stdout.buffer.write(msgpack.encode(_answer(sys.stdin.buffer.read())))

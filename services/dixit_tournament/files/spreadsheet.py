"""Any table as a CSV, XLSX or JSON file in which text stays text."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO, StringIO
from typing import Literal, TypeAlias

import msgspec

from dixit_schemas.names import name_key
from dixit_text.spreadsheet import guarded

Format: TypeAlias = Literal["csv", "xlsx", "json"]
Value: TypeAlias = str | int | float | None

MEDIA_TYPES: Mapping[Format, str] = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_table(header: Sequence[str], rows: Iterable[Sequence[Value]], format: Format) -> bytes:
    """JSON is a list of objects. A heading that is already taken gets a number."""
    headings = distinct_headings(header)
    match format:
        case "csv":
            return _csv([headings, *rows])
        case "xlsx":
            return _xlsx([headings, *rows])
        case "json":
            return msgspec.json.encode([dict(zip(headings, row, strict=True)) for row in rows])


def distinct_headings(header: Sequence[str]) -> list[str]:
    headings: dict[str, str] = {}
    for wanted in header:
        heading, number = wanted, 1
        while name_key(heading) in headings:
            number += 1
            heading = f"{wanted} {number}"
        headings[name_key(heading)] = heading
    return list(headings.values())


def _csv(rows: Sequence[Sequence[Value]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(
        [guarded(v) if isinstance(v, str) else v for v in row] for row in rows
    )
    # Without the byte-order mark, Excel reads UTF-8 as the system's old code page.
    return text.getvalue().encode("utf-8-sig")


def _xlsx(rows: Sequence[Sequence[Value]]) -> bytes:
    from openpyxl import Workbook  # Slow to import, and most exports never need it.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Tournament")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip(*rows, strict=True), 1):
        widest = max(len(str(value)) for value in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(60, widest + 3)

    def cell(value: Value, heading: bool) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _NOT_XML.sub("\ufffd", value))
        text.data_type = "s"
        if guarded(value) != value:
            text.quotePrefix = True  # Keeps it text when someone edits the cell.
        if heading:
            text.font = Font(bold=True)
        return text

    for number, row in enumerate(rows):
        sheet.append([cell(value, number == 0) for value in row])
    file = BytesIO()
    book.save(file)
    return file.getvalue()

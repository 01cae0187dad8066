"""The cells of an XLSX file as text, with bounded work whatever the file claims."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime, time
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from dixit_tournament.errors import RosterError

MAX_ROWS = 50_000
MAX_COLUMNS = 100
TOO_MANY_ROWS = f"The file has over {MAX_ROWS:,} rows; a roster holds up to 10,000 entrants."

_MAX_UNPACKED_MB = 20
_MAX_PARTS = 500
_MAX_TAGS = 1_000_000
_SAVE_LESS = "Save the roster's sheet alone, or as CSV UTF-8."
_FORMULA_TAG = re.compile(rb"[<:]f[\s/>]")


class FailedFormula(str):
    """A cell that shows an error, or whose formula was saved without a result."""


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, up to one column past the limit."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read(*_unpacked(data))
    except RosterError:
        raise
    # openpyxl has no error of its own for a damaged file: it fails wherever the damage is.
    except Exception as error:
        raise RosterError(
            "The file is damaged or is not an XLSX workbook. Save it again as XLSX or CSV UTF-8."
        ) from error


def _unpacked(data: bytes) -> tuple[BytesIO, bool]:
    """An uncompressed copy, and whether it may hold formulas.

    openpyxl would inflate a part in full before it noticed that its stated size is false.
    """
    copy, has_formulas, tags = BytesIO(), False, 0
    with ZipFile(BytesIO(data)) as packed, ZipFile(copy, "w") as plain:
        parts = packed.infolist()
        if len(parts) > _MAX_PARTS or sum(p.file_size for p in parts) > _MAX_UNPACKED_MB * 10**6:
            raise RosterError(
                f"The workbook unpacks to over {_MAX_UNPACKED_MB} MB or {_MAX_PARTS} parts. "
                + _SAVE_LESS
            )
        for part in parts:
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise ValueError("XLSX allows no other compression")
            with packed.open(part) as stream:
                content = stream.read(part.file_size)
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise ValueError("XLSX allows no entities, which could expand beyond the limit")
            if (tags := tags + content.count(b"<")) > _MAX_TAGS:
                raise RosterError(f"The workbook has over {_MAX_TAGS:,} XML tags. {_SAVE_LESS}")
            has_formulas = has_formulas or bool(_FORMULA_TAG.search(content))
            plain.writestr(part.filename, content)
    return copy, has_formulas


def _read(file: BytesIO, has_formulas: bool) -> dict[str, list[list[str]]]:
    sheets: dict[str, list[list[str]]] = {}
    # openpyxl shows a formula or its saved result, and a missing result looks like an empty cell.
    formulas = {
        (title, row, column)
        for title, row, cells in (_rows(file, results=False) if has_formulas else ())
        for column, cell in cells
        if cell.data_type == "f"
    }
    for title, row, cells in _rows(file, results=True):
        texts: list[str] = []
        for column, cell in cells:
            texts += [""] * (column - len(texts))
            texts.append(_text(cell, (title, row, column) in formulas))
        sheets.setdefault(title, []).append(texts)
    return sheets


def _rows(file: BytesIO, *, results: bool) -> Iterator[tuple[str, int, list[tuple[int, Any]]]]:
    # openpyxl is slow to import, and most rosters are CSV.
    from openpyxl import load_workbook
    from openpyxl.cell.read_only import EMPTY_CELL

    rows_left = MAX_ROWS
    with closing(load_workbook(file, read_only=True, data_only=results, keep_links=False)) as book:
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            # Some programs record a wrong size, which would cut the roster short.
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS + 1)):
                if (rows_left := rows_left - 1) < 0:
                    raise RosterError(TOO_MANY_ROWS)
                cells: Iterable[tuple[int, Any]] = enumerate(row)
                yield sheet.title, number, [(i, c) for i, c in cells if c is not EMPTY_CELL]


def _text(cell: Any, is_formula: bool) -> str:
    value = cell.value
    if cell.data_type == "e" or (is_formula and value is None and cell.data_type == "n"):
        return FailedFormula(value or "")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)

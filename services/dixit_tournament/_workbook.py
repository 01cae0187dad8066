"""The cells of an XLSX file as text, with bounded work whatever the file claims."""

import warnings
from collections.abc import Iterable
from contextlib import closing
from datetime import datetime, time
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from dixit_tournament.errors import RosterError

MAX_ROWS = 50_000
MAX_COLUMNS = 100
TOO_MANY_ROWS = f"The file has over {MAX_ROWS:,} rows; a roster holds up to 10,000 entrants."

_MAX_UNPACKED_MB = 20
_MAX_PARTS = 500


def read_sheets(data: bytes) -> dict[str, list[list[str]]]:
    """The rows of each visible sheet, up to one column past the limit."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read(_unpacked(data))
    except RosterError:
        raise
    # openpyxl has no error of its own for a damaged file: it fails wherever the damage is.
    except Exception as error:
        raise RosterError(
            "The file is damaged or is not an XLSX workbook. Save it again as XLSX or CSV UTF-8."
        ) from error


def _unpacked(data: bytes) -> BytesIO:
    """An uncompressed copy. openpyxl would inflate a part in full before noticing a false size."""
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as packed, ZipFile(copy, "w") as plain:
        parts = packed.infolist()
        if len(parts) > _MAX_PARTS or sum(p.file_size for p in parts) > _MAX_UNPACKED_MB * 10**6:
            raise RosterError(
                f"The workbook unpacks to over {_MAX_UNPACKED_MB} MB or {_MAX_PARTS} parts. "
                "Save the roster's sheet alone, or as CSV UTF-8."
            )
        for part in parts:
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise ValueError("XLSX allows no other compression")
            with packed.open(part) as stream:
                content = stream.read(part.file_size)
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise ValueError("XLSX allows no entities, which could expand beyond the limit")
            plain.writestr(part.filename, content)
    return copy


def _read(file: BytesIO) -> dict[str, list[list[str]]]:
    from openpyxl import load_workbook  # Slow to import, and most rosters are CSV.

    sheets: dict[str, list[list[str]]] = {}
    rows_left = MAX_ROWS
    with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible":
                continue
            # Some programs record a wrong size, which would cut the roster short.
            sheet.reset_dimensions()
            rows = sheets[sheet.title] = []
            for row in sheet.iter_rows(max_col=MAX_COLUMNS + 1, values_only=True):
                if (rows_left := rows_left - 1) < 0:
                    raise RosterError(TOO_MANY_ROWS)
                rows.append(_texts(row))
    return sheets


def _texts(row: Iterable[object]) -> list[str]:
    texts: list[str] = []
    for column, value in enumerate(row):
        if value is not None:
            midnight = isinstance(value, datetime) and value.time() == time()
            texts += [""] * (column - len(texts))
            texts.append(str(value).removesuffix(" 00:00:00") if midnight else str(value))
    return texts

"""What calamine does not tell of a sheet: its hidden rows, and its formulas without a result."""

import re
import struct
from collections.abc import Iterator
from io import BytesIO, StringIO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from dixit_text.workbook import MOST_COLUMNS, MOST_ROWS, OLE_START

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# Most sheets have none of these, and parsing takes several times as long as calamine does.
_MARKS = [re.compile(mark) for mark in (rb"hidden=.[1t]", rb"t=.e['\"]", rb"/(\w+:)?f>", rb"<f ")]


def marks_of(data: bytes, title: str) -> tuple[list[int], list[tuple[int, int]]]:
    """Hidden rows, and the row and column of each failed formula in an XLSX file, all from 1."""
    if data.startswith(OLE_START):
        import xlrd

        book = xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=StringIO())
        rows = book.sheet_by_name(title).rowinfo_map
        return [number + 1 for number, row in rows.items() if row.hidden], []
    archive = ZipFile(BytesIO(data))
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}

    def part(ending: str) -> bytes:
        return archive.read(next(parts[name] for name in parts if name.endswith(ending.lower())))

    def sheet(relations: str, id: str | None) -> bytes:
        targets = {link.get("Id"): link.attrib["Target"] for link in fromstring(part(relations))}
        return part(targets[id].lstrip("./"))

    if "content.xml" in parts:
        return list(_ods(part("content.xml"), title)), []
    if "xl/workbook.bin" in parts:
        id = _xlsb_sheet_id(part("xl/workbook.bin"), title)
        return list(_xlsb(sheet("workbook.bin.rels", id))), []
    entry = next(
        e for e in fromstring(part("workbook.xml")).findall(".//{*}sheet") if e.get("name") == title
    )
    id = next(value for key, value in entry.items() if key.endswith("}id"))
    return _xlsx(sheet("workbook.xml.rels", id))


def _xlsx(xml: bytes) -> tuple[list[int], list[tuple[int, int]]]:
    if not any(mark.search(xml) for mark in _MARKS):
        return [], []
    hidden, failed, number = [], [], 0
    # A sheet that was formatted to its edges has millions of empty cells.
    for _, row in iterparse(BytesIO(re.sub(rb"<c\b[^<>]*/>", b"", xml))):
        if not row.tag.endswith("}row"):
            continue
        if (number := int(row.get("r", number + 1))) > MOST_ROWS:
            break
        if row.get("hidden") in ("1", "true"):
            hidden.append(number)
        failed += [(number, n) for n in map(_column, filter(_failed, row)) if 0 < n <= MOST_COLUMNS]
        row.clear()
    return hidden, failed


def _failed(cell: Element) -> bool:
    is_formula = len(cell) > 0 and cell[0].tag.endswith("}f")
    kind = cell.get("t", "n")
    return kind == "e" or (is_formula and kind == "n" and not cell.findtext("{*}v"))


def _column(cell: Element) -> int:
    letters = cell.get("r", "").rstrip("0123456789")
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))


def _ods(xml: bytes, title: str) -> Iterator[int]:
    number, hidden = 1, list[range]()
    for _, element in iterparse(BytesIO(xml)):
        if element.tag == f"{_ODS}table-row":
            end = number + int(element.get(f"{_ODS}number-rows-repeated", 1))
            if element.get(f"{_ODS}visibility", "visible") != "visible":
                hidden.append(range(number, min(end, MOST_ROWS + 1)))
            number = end
            element.clear()
        elif element.tag == f"{_ODS}table":
            if element.get(f"{_ODS}name") == title:
                yield from (row for rows in hidden for row in rows)
            number, hidden = 1, []


def _xlsb_sheet_id(book: bytes, title: str) -> str:
    """A BrtBundleSh record ends with the sheet's id and its title, each after its length."""
    for body in _records(book, 156):
        end = 12 + 2 * struct.unpack_from("<I", body, 8)[0]
        if body[end + 4 :].decode("utf-16-le") == title:
            return body[12:end].decode("utf-16-le")
    raise KeyError(title)


def _xlsb(sheet: bytes) -> Iterator[int]:
    """A BrtRowHdr record has the row's index, and the flag fDyZero."""
    return (struct.unpack_from("<I", row)[0] + 1 for row in _records(sheet, 0) if row[11] & 0x10)


def _records(part: bytes, wanted: int) -> Iterator[bytes]:
    stream = BytesIO(part)

    def number() -> int:
        (byte,) = stream.read(1)
        return byte if byte < 128 else byte - 128 + 128 * number()

    while stream.tell() < len(part):
        kind, body = number(), stream.read(number())
        if kind == wanted:
            yield body

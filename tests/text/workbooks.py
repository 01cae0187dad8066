"""Workbooks in each format, and a way to change what is inside one."""

import struct
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import xlwt
from openpyxl import Workbook

SHEET = "xl/worksheets/sheet1.xml"


def workbook(*sheets):
    book = Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := BytesIO())
    return file.getvalue()


def zipped(parts):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(data, old, new, part=SHEET):
    """With `part=None`, in every part."""
    with ZipFile(BytesIO(data)) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    changed = {name: parts[name].replace(old, new) for name in ([part] if part else parts)}
    assert parts | changed != parts
    return zipped(parts | changed)


def xlsx(column, hidden):
    row = b'<row r="%d"' % hidden
    return edited(workbook([[text] for text in column]), row, row + b' hidden="true"')


def strict_xlsx(column, hidden):
    data, old, new = xlsx(column, hidden), b"schemas.openxmlformats.org", b"purl.oclc.org/ooxml"
    for path in (b"/spreadsheetml/2006/main", b"/officeDocument/2006/relationships"):
        data = edited(data, old + path, new + path.replace(b"/2006", b""), None)
    return data


def xls(column, hidden):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for index, text in enumerate(column):
        sheet.write(index, 0, text)
    sheet.row(hidden - 1).hidden = True
    book.save(file := BytesIO())
    return file.getvalue()


def ods(column, hidden):
    rows = "".join(
        f'<table:table-row table:visibility="{"filter" if number == hidden else "visible"}">'
        f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        "</table:table-row>"
        for number, text in enumerate(column, 1)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": content})


def xlsb(column, hidden):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + (
            bytes([len(body)]) + body
        )

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    rows = b"".join(
        record(0, struct.pack("<I7xB5x", number - 1, 0x10 * (number == hidden)))
        + record(6, bytes(8) + wide(text))
        for number, text in enumerate(column, 1)
    )
    size = record(148, struct.pack("<4I", 0, len(column) - 1, 0, 0))
    sheets = record(156, bytes(8) + wide("rId1") + wide("Sheet")) + record(144)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"
    relation = f'<Relationship Id="rId1" Type="{kind}" Target="worksheets/sheet1.bin"/>'
    return zipped(
        {
            "xl/workbook.bin": sheets + record(157) + record(132),
            "xl/_rels/workbook.bin.rels": f"<Relationships>{relation}</Relationships>",
            "xl/worksheets/sheet1.bin": size + record(145) + rows + record(146),
        }
    )

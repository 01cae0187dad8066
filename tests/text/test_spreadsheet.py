import csv
from datetime import date
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dixit_text.spreadsheet import Row, guarded, read_spreadsheet
from dixit_text.workbook import OLE_START, SpreadsheetError
from tests.text.workbooks import edited, ods, strict_xlsx, workbook, xls, xlsb, xlsx, zipped

ANN = workbook([["name"], ["Ann"]])


def rows(data):
    return read_spreadsheet(data, lambda cells: "name" in cells).rows


@pytest.mark.parametrize("save", [xlsx, strict_xlsx, xlsb, xls, ods])
def test_every_kind_of_workbook_gives_its_rows_and_tells_which_are_hidden(save):
    assert rows(save(["Cup", "name", "Zoë", "Bob", "山田"], hidden=4)) == [
        Row(3, ["Zoë"]),
        Row(4, ["Bob"], hidden=True),
        Row(5, ["山田"]),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_text_is_read_in_any_encoding_of_unicode(encoding):
    assert rows("name\tclub\r\nZoë\t山\r\n".encode(encoding)) == [Row(2, ["Zoë", "山"])]


def test_cells_read_as_the_spreadsheet_shows_them():
    values = [447911123456, 0.1 + 0.2, False, date(2024, 3, 1), "Ann_x000D_", "#REF!"]
    data = workbook([[], [None, "name", *"abcde"], [None, *values]])
    assert rows(data) == [Row(3, ["", "447911123456", "0.3", "FALSE", "2024-03-01", "Ann", "#N/A"])]


def test_styles_do_not_matter():
    assert rows(edited(ANN, b"</fills>", b"<fill/></fills>", "xl/styles.xml")) == [Row(2, ["Ann"])]


def test_a_sheet_of_empty_cells_is_read():
    empty = (b"<row>" + b"<c/>" * 100 + b"</row>") * 9_000
    assert rows(edited(ANN, b"</sheetData>", empty + b"</sheetData>")) == [Row(2, ["Ann"])]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'<c r="A2"', b'<c r="XFD1048576"', "a cell far from the others"),
        (b'<c r="A2"', b'<c r="XFD5000"', "a cell far from the others"),
        (b'<c r="A2"', b'<c r="A50001"', "over 50,000 rows"),
        (b">Ann<", b">%s<", "too large"),
    ],
    ids=["far corner", "too much memory", "far down", "long text"],
)
def test_a_small_workbook_cannot_ask_for_unbounded_work(old, new, cause):
    data = edited(ANN, old, new.replace(b"%s", b"a" * 11_000_000), None)
    with pytest.raises(SpreadsheetError, match=cause):
        rows(data)


def test_entities_in_a_workbook_are_not_expanded_without_end():
    entities = b"".join(b'<!ENTITY e%d "%s">' % (n + 1, b"&e%d;" % n * 10) for n in range(10))
    doctype = b'<!DOCTYPE x [<!ENTITY e0 "ha">%s]><worksheet a="&e10;"' % entities
    with pytest.raises(SpreadsheetError, match="damaged"):
        rows(edited(xlsx(["name", "Ann"], hidden=2), b"<worksheet", doctype))


def test_a_workbook_that_cannot_be_read_is_named_for_what_it_is():
    with pytest.raises(SpreadsheetError, match="The workbook has a password"):
        rows(OLE_START + bytes(1020) + "EncryptedPackage".encode("utf-16-le"))
    with pytest.raises(SpreadsheetError, match="Apple's Numbers"):
        rows(zipped({"Index/Document.iwa": ""}))


@given(st.text("=+-@'\" ;\t\n\uff1da", max_size=8))
def test_guarded_text_starts_no_formula_and_comes_back_whole(text):
    assert not guarded(text).lstrip().startswith(tuple("=+-@\uff1d"))
    csv.writer(file := StringIO()).writerows([["name", "note"], ["Ann", guarded(text)]])
    assert rows(file.getvalue().encode()) == [Row(2, ["Ann", text.strip()])]

import struct
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from dixit_tournament.errors import RosterError
from dixit_tournament.files.roster import read_roster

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


def edited(data, old, new):
    with ZipFile(BytesIO(data)) as source, ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as target:
        assert old in source.read(SHEET)
        for name in sorted(source.namelist(), key=SHEET.__eq__):
            content = source.read(name)
            target.writestr(name, content.replace(old, new) if name == SHEET else content)
    return file.getvalue()


def names(data, filename="roster.csv"):
    return [entry.name for entry in read_roster(data, filename).entries]


@pytest.mark.parametrize(
    "text",
    [
        'name\nZoë\n"Lee, Ann"\n山田\n',
        "\ufeffName;Club\r\nZoë;a\r\nLee, Ann;b\r\n山田;\r\n",
        "no\t NAME \r1\tZoë\r2\tLee, Ann\r3\t山田",
        'Spring Cup, day 1; hall B\n\nclub,name\n,\na, Zoë \n\nb, "Lee, Ann"\nc,山田,,\n,\n',
        "sep=;\n;name\n;Zoë\n;name\n;Lee, Ann\n;山田\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(text):
    assert names(text.encode()) == ["Zoë", "Lee, Ann", "山田"]


def test_extra_columns_and_row_numbers_are_kept():
    roster = read_roster(b"Cup\nE-mail,name,Club\na@example.org,Ann\n", "roster.csv")
    (ann,) = roster.entries
    assert roster.extra_columns == ("E-mail", "Club")
    assert (ann.row, ann.extras) == (3, ("a@example.org", ""))


def test_a_workbook_is_read_from_the_sheet_that_has_names():
    rows = [["Cup"], [], [None, "NAME", "Joined"], [None, "Ann", date(2024, 3, 1)], [], [None, 7]]
    roster = read_roster(workbook([["Notes"]], rows), "upload")
    assert [(e.name, e.row, e.extras) for e in roster.entries] == [
        ("Ann", 4, ("2024-03-01",)),
        ("7", 6, ("",)),
    ]


def test_a_workbook_that_misstates_its_size_loses_nobody():
    data = edited(workbook([["name"], ["Ann"], ["Bob"]]), b"A1:A3", b"A1:A2")
    assert names(data) == ["Ann", "Bob"]


def test_a_formula_counts_by_its_result_and_one_without_a_result_is_refused():
    data = workbook([["name"], ["Ann"], ["=B3"]])
    with pytest.raises(RosterError, match="Row 3: the name is a formula"):
        names(data)
    data = edited(data, b'<c r="A3">', b'<c r="A3" t="str">')
    assert names(data) == ["Ann"]
    assert names(edited(data, b"</f><v />", b"</f><v>Bob</v>")) == ["Ann", "Bob"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ann Lee", "ann \u00a0LEE"),
        ("Zoë", "Zoe\u0308"),
        ("Straße", "STRASSE"),
        ("Ann", "\uff21n\u200bn"),
    ],
)
def test_equal_names_are_refused_with_both_rows(first, second):
    with pytest.raises(RosterError, match=r"Row 4: .* in row 2\."):
        names(f"name\n{first}\n\n{second}\n".encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("name\nZoë".encode("cp1252"), r"not UTF-8 \(see line 2\)"),
        ("name\nAnn".encode("utf-16"), "not UTF-8"),
        ("name\nAnn".encode("utf-16-le"), "not UTF-8"),
        (b"", "No column is headed 'name'"),
        (b"Ann\nBob", "No column is headed 'name'"),
        (b"name\n\n", "no names below"),
        (b"name,Name\nAnn,Lee", "more than one column"),
        (b"Name,Spring Cup\nname,club\nAnn,a", "Rows 1 and 2 both look like the header"),
        (b"name,club\n,North", "Row 2: The name is empty"),
        (b"name\nAnn\n---", "Row 3: '---' is not a name"),
        (b"name\nLee, Ann", "Row 2 has more cells"),
        (b'name,club\nAnn,"North\nBob,South\n', "Row 2: a quotation mark"),
        (b"name\n" + b"x" * 41, "Row 2: .* 41 characters; the limit is 40"),
        (b"name\nA\x1b[2Jnn", r"Row 2: The name 'A\\x1b\[2Jnn' contains"),
        ("name\nA\u202enn".encode(), "control character"),
        (b"name" + b"\n" * 60_000, "over 50,000 rows"),
        (b"name" + b",x" * 100, "up to 100 columns"),
        (b"x" * 10_000_001, "up to 10 MB"),
        (b"PK\x03\x04 cut short", "damaged"),
        (workbook([["name"], ["Ann"]], [["name"], ["Bob"]]), "each have a 'name' column"),
        (workbook([["name"], ["#N/A"]]), "Row 2: the name is a formula"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_roster_is_refused_with_the_row_or_the_cause(data, message):
    with pytest.raises(RosterError, match=message):
        names(data)


def test_a_roster_holds_ten_thousand_entrants_and_no_more():
    full = ("name\n" + "".join(f"{number:040}\n" for number in range(10_000))).encode()
    assert len(names(full)) == 10_000
    with pytest.raises(RosterError, match=r"Row 10002: .* 10,000 entrants"):
        names(full + b"Ann")


def test_a_small_workbook_cannot_ask_for_unbounded_work():
    data = workbook([["name"], ["Ann"]])
    bomb = edited(data, b"<sheetData>", b"<sheetData>" + b" " * 21_000_000)
    with pytest.raises(RosterError, match="unpacks to over 20 MB"):
        names(bomb)
    understated = bytearray(bomb)
    struct.pack_into("<I", understated, bomb.rindex(b"PK\x01\x02") + 24, 1000)
    with pytest.raises(RosterError, match="damaged"):
        names(bytes(understated))
    with pytest.raises(RosterError, match="over 50,000 rows"):
        names(edited(data, b'<row r="2"', b'<row r="999999999"'))
    with pytest.raises(RosterError, match="damaged"):
        names(edited(data, b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet'))
    with pytest.raises(RosterError, match="1,000,000 XML tags"):
        names(edited(data, b"</row></sheetData>", b"<c/>" * 10**6 + b"</row></sheetData>"))

from datetime import date

import pytest

from dixit_schemas.tournament_views import Link, LinksPage
from dixit_tournament.errors import RosterError
from dixit_tournament.files.exchange import entrants_in, links_file
from dixit_tournament.files.roster import read_roster
from tests.text.workbooks import edited, workbook


def names(data):
    return [entry.name for entry in read_roster(data).entries]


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
    roster = read_roster(b"Cup\nE-mail,name,Club\na@example.org,Ann\n")
    (ann,) = roster.entries
    assert roster.extra_columns == ("E-mail", "Club")
    assert (ann.row, ann.extras) == (3, ("a@example.org", ""))


def test_a_workbook_is_read_from_the_sheet_that_has_names():
    rows = [["Cup"], [], [None, "NAME", "Joined"], [None, "Ann", date(2024, 3, 1)], [], [None, 7]]
    roster = read_roster(workbook([["Notes"]], rows))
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
        (b"name\nAnn\0\0", "not text"),
        (b"", "No column is headed 'name'"),
        (b"Ann\nBob", "No column is headed 'name'"),
        (b"name\n\n", "no names below"),
        (b"name,Name\nAnn,Lee", "more than one column"),
        (b"Name,Spring Cup\nname,club\nAnn,a", "Rows 1 and 2 both look like the header"),
        (b"Name,Cup\n\nNo,Name\n1,Ann", "Rows 1 and 3 both look like the header"),
        (b"Name:,Cup\n\nPlayer,Club\nAnn,a", "Rows 1 and 3 both look like the header"),
        (b"name\nAnn\nTotal\nPrinted today", "Row 3 looks like a total"),
        ("name\n\u3164".encode(), "Row 2: The name is empty"),
        ("name\nAnn\n\u0410nn".encode(), "Row 3: .* looks just like 'Ann' in row 2"),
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
        (
            workbook([["name"], ["Ann"]], [["name"], ["Bob"]]),
            "'Sheet' and 'Sheet1' could each be meant",
        ),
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


@pytest.mark.parametrize(
    "text",
    [
        "First Name,Last Name,Club\nAnn,Lee,a\nBob,,b\n",
        "surname;given_name\nLee;Ann\n;Bob\n",
        "Timestamp,Full name *,Team name\n2024/03/01,Ann Lee,Reds\n2024/03/02,Bob,Blues\n",
        "ID,Name,Your name (required)\n1,,Ann Lee\n2,,Bob\n",
        "Name,Surname\nAnn,Lee\nBob,\n",
        "Vorname;Name\nAnn;Lee\nBob;\n",
        "Name,First name\nAnn Lee,Ann\nBob,\n",
        "Name,First name,Last name\nAnn Lee,Annabel,Lee\nBob,Robert,Roy\n",
        "Name (Prefix),Name (First),Name (Last)\nDr,Ann,Lee\n,Bob,\n",
        "Name (parent),Name,Last\nCy Lee,Ann Lee,3rd\nDi,Bob,1st\n",
        "Player,Club\nAnn Lee,a\nBob,b\n",
        "name,role\nAnn Lee,Player\n\nBob,Player\n",
        "No,name,Paid\n1,Ann Lee,TRUE\n2,Bob,FALSE\n3,,FALSE\n,,FALSE\n",
        "name,fee\nAnn Lee,5\nBob,5\n\nTOTAL:,10\n",
        "No,name,fee\n1,Ann Lee,5\n2,Bob,5\nTotal,2,10\n",
        "Name:,Spring Cup\nDate:,1 May\n\nNo,Name,Club\n1,Ann Lee,a\n2,Bob,b\n",
        "Event,Spring Cup\nPlayer,2\nName,Club\nAnn Lee,a\nBob,b\n",
        "name\nAnn Lee_x000D_\nBob\n",
    ],
)
def test_the_names_are_found_in_a_form_or_a_template(text):
    assert names(text.encode()) == ["Ann Lee", "Bob"]


def test_first_and_last_names_stay_for_a_mail_merge():
    (ann,) = entrants_in(b"First name,Last name,Mail\nAnn,Lee,#N/A\n").values()
    assert (ann.name, ann.details) == ("Ann Lee", {"First name": "Ann", "Last name": "Lee"})


def test_hidden_people_are_neither_seated_nor_dropped():
    data = workbook([["name", "paid"], ["Ann", True], ["Bob", False], [None, False], ["Cy", True]])
    spare_hidden = edited(data, b'<row r="4"', b'<row r="4" hidden="1"')
    assert names(spare_hidden) == ["Ann", "Bob", "Cy"]
    with pytest.raises(RosterError, match=r"Hidden or filtered out: row 3\."):
        names(edited(spare_hidden, b'<row r="3"', b'<row r="3" hidden="1"'))


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_an_export_can_be_brought_back_as_a_roster(format):
    details = {"phone": "+44 20 7946 0958", "note": "'=x;-y\n'@z", "-": "'tis"}
    page = LinksPage(1, 1, (Link("=Ann", None, details),))
    (ann,) = entrants_in(links_file(page, "http://host", "ID", format)).values()
    assert (ann.name, ann.details) == ("=Ann", details)

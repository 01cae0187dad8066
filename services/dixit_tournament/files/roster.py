"""Entrants from a spreadsheet with a column of names, or with first and last names."""

import re
from collections.abc import Sequence

from msgspec import Struct

from dixit_schemas.names import name_key
from dixit_schemas.tournament_setup import MOST_ENTRANTS
from dixit_text.names import appearances
from dixit_text.spreadsheet import (
    HEADER_WITHIN,
    Row,
    Spreadsheet,
    heading_key,
    is_failed_formula,
    read_spreadsheet,
)
from dixit_text.workbook import MOST_BYTES, SpreadsheetError
from dixit_tournament.errors import RosterError
from dixit_tournament.rules.names import clean_name

MAX_ROSTER_BYTES = MOST_BYTES

_WHO = "(player|entrant|participant|attendee|student|member)"
_HEADINGS = {
    "name": re.compile("name|naam|nom|nombre|nome|imię i nazwisko|имя|фио|名前|氏名|الاسم"),
    "full": re.compile(
        rf"(what is your |your |{_WHO}('?s)? )?(full ?|display |first (and|&) last )?names?"
    ),
    "first": re.compile(
        rf"(your |{_WHO} )?(first|given|fore) ?names?|first|vorname|prénom|voornaam|imię"
    ),
    "last": re.compile(
        rf"(your |{_WHO} )?(last|family|sur) ?name|last|nachname|achternaam|apellidos?|cognome"
        "|sobrenome|nazwisko|фамилия"
    ),
    "who": re.compile(f"{_WHO}|nickname"),
}
_NO_HEADER = (
    f"No column is headed 'name' in the first {HEADER_WITHIN} rows. "
    "Put that word in a cell of its own above the entrants' names."
)
_TOTAL = re.compile(r"(grand |sub ?)?totals?( (players|entrants|participants))?[: \d]*")
_UNTICKED = {"", "0", "☐", "false", "falsch", "faux", "falso", "onwaar"}
_FILLER = "-\u2013\u2014_.?` "


class RosterEntry(Struct, frozen=True):
    name: str
    row: int
    extras: tuple[str, ...] = ()


class Roster(Struct, frozen=True):
    """Each entry has one extra for each of `extra_columns`, such as an e-mail address."""

    entries: tuple[RosterEntry, ...]
    extra_columns: tuple[str, ...] = ()


def read_roster(data: bytes) -> Roster:
    """Raises `RosterError`, naming the row or the cause."""
    try:
        sheet = read_spreadsheet(data, _is_sure_header, _has_names, _has_people)
    except SpreadsheetError as error:
        raise RosterError(str(error), error.detail, **error.values) from error
    if sheet is None:
        raise RosterError(_NO_HEADER, "no_header", count=HEADER_WITHIN)
    columns, header = _name_columns(sheet), sheet.header.cells
    # First and last names stay among the details, for a mail merge.
    used = [i for part, i in columns.items() if part not in ("first", "last")]
    extras = [i for i, heading in enumerate(header) if heading and i not in used]
    entries: list[RosterEntry] = []
    taken: dict[str, RosterEntry] = {}
    for row in _people(sheet, columns):
        try:
            name = _name({part: row.cells[i] for part, i in columns.items()})
        except RosterError as error:
            raise RosterError(
                f"Row {row.number}: {error}", error.detail, row=row.number, **error.values
            ) from None
        if len(entries) == MOST_ENTRANTS:
            raise RosterError(
                f"Row {row.number}: a roster holds up to {MOST_ENTRANTS:,} entrants.",
                "tournament_full",
                row=row.number,
                count=MOST_ENTRANTS,
            )
        details = ("" if is_failed_formula(row.cells[i]) else row.cells[i] for i in extras)
        entries.append(entry := RosterEntry(name, row.number, tuple(details)))
        for key in (f"same {name_key(name)}", *appearances(name)):
            if (earlier := taken.setdefault(key, entry)) is not entry:
                likeness = "is the same name as" if key.startswith("same") else "looks just like"
                raise RosterError(
                    f"Row {row.number}: {name!r} {likeness} {earlier.name!r} in row "
                    f"{earlier.row}. Add an initial to one, or remove it.",
                    "like_row",
                    row=row.number,
                    name=name,
                    other=earlier.name,
                    earlier=earlier.row,
                )
    if not entries:
        raise RosterError(
            f"There are no names below the header in row {sheet.header.number}.",
            "no_names",
            row=sheet.header.number,
        )
    return Roster(tuple(entries), tuple(header[i] for i in extras))


def _meaning(cell: str) -> str | None:
    if part := re.fullmatch(r"name \((first|last|middle|prefix|suffix)\)", cell.strip().lower()):
        return part[1]
    key = heading_key(cell)
    return next((meaning for meaning, form in _HEADINGS.items() if form.fullmatch(key)), None)


def _has_names(cells: Sequence[str]) -> bool:
    meanings = set(map(_meaning, cells))
    return "name" in meanings or "full" in meanings or {"first", "last"} <= meanings


def _has_people(cells: Sequence[str]) -> bool:
    return any(_meaning(cell) in ("who", "first") for cell in cells)


def _is_sure_header(cells: Sequence[str]) -> bool:
    """Not a label and its value, such as `Name:` and `Spring Cup`."""
    match [cell.strip() for cell in cells if cell.strip()]:
        case [label, value] if label.endswith(":") and not value.endswith(":"):
            return False
    return _has_names(cells)


def _name_columns(sheet: Spreadsheet) -> dict[str, int]:
    """The column of each part of a name. A form may add a `Name` column and leave it empty."""
    header, headed = sheet.header.cells, dict[str | None, list[int]]()
    for i, heading in enumerate(header):
        if (meaning := _meaning(heading)) and any(row.cells[i] for row in sheet.rows):
            headed.setdefault(meaning, []).append(i)
    # `Name` goes before `Name (kana)`.
    headed = {m: [i for i in its if "(" not in header[i]] or its for m, its in headed.items()}
    choices = ["name"], ["full"], ["first", "last"], ["who"], ["first"], ["last"]
    parts = next((parts for parts in choices if headed.keys() >= set(parts)), [])
    halves = [half for half in ("first", "last") if half in headed]
    # Beside `Surname` or `First name` alone, `Name` is the other half. `Last` could be anything.
    is_half = len(halves) == 1 and heading_key(header[headed[halves[0]][0]]) != halves[0]
    if parts == ["name"] and is_half:
        parts = ["first", "name"] if "first" in halves else ["name", "last"]
    for part in parts:
        if len(headed[part]) > 1:
            one, other = (header[i] for i in headed[part][:2])
            raise RosterError(
                f"Row {sheet.header.number}: more than one column could hold the names: "
                f"{one!r} and {other!r}. Rename the one that does not.",
                "two_columns",
                row=sheet.header.number,
                one=one,
                other=other,
            )
    return {part: headed[part][0] for part in parts}


def _people(sheet: Spreadsheet, columns: dict[str, int]) -> list[Row]:
    """Without the spare rows of a template, or a total at the end."""
    people: list[Row] = []
    total, above = None, sheet.header
    for row in sheet.rows:
        name = " ".join(row.cells[i] for i in columns.values()).strip()
        first = next(filter(None, row.cells))
        after_gap, above = row.number > above.number + 1, row
        if _HEADINGS["full"].fullmatch(heading_key(name)) or (
            after_gap and (_has_names(row.cells) or _meaning(first) == "who")
        ):
            raise RosterError(
                f"Rows {sheet.header.number} and {row.number} both look like the header. "
                "Remove the one that is not above the entrants.",
                "two_headers",
                one=sheet.header.number,
                other=row.number,
            )
        if not name and _is_spare(row.cells):
            continue
        if total:
            raise RosterError(
                f"Row {total.number} looks like a total, but is not last. Remove it.",
                "early_total",
                row=total.number,
            )
        if _TOTAL.fullmatch(name_key(name if any(map(str.isalpha, name)) else first)):
            total = row
        else:
            people.append(row)
    if hidden := [str(row.number) for row in people if row.hidden]:
        more = f" and {len(hidden) - 10:,} more" if len(hidden) > 10 else ""
        raise RosterError(
            f"Hidden or filtered out: row {', '.join(hidden[:10])}{more}. "
            "Show the rows of those who play, and delete the others.",
            "hidden_rows",
            rows=", ".join(hidden[:10]) + ("…" if more else ""),
        )
    return people


def _is_spare(cells: Sequence[str]) -> bool:
    """It has only unticked boxes, sums of nothing and perhaps a running number."""
    filled = [cell for cell in cells if cell.lower() not in _UNTICKED]
    return bool(re.fullmatch(r"(\d{1,5}\.?)?", " ".join(filled)))


def _name(parts: dict[str, str]) -> str:
    if any(map(is_failed_formula, parts.values())):
        raise RosterError(
            "the name is a formula without a result. Type it as text "
            "(with ' before a leading =), or open and save the workbook to calculate it.",
            "formula",
        )
    whole, joined = parts.get("name", ""), " ".join(filter(None, parts.values()))
    is_whole = " " in whole and set(name_key(joined).split()) == set(name_key(whole).split())
    name = clean_name(whole if is_whole else joined)
    if not name.strip(_FILLER):
        raise RosterError(f"{name!r} is not a name. Fill it in or remove it.", "no_name")
    return name

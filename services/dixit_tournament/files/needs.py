"""A roster's columns that say how to seat people: `Apart`, `Fixed table` and `In person`."""

import re
from collections.abc import Iterator

from dixit_schemas.names import name_key
from dixit_schemas.tournament_setup import GROUP_CHARACTERS, MOST_GROUPS, MOST_TABLES, Needs
from dixit_text.spreadsheet import heading_key
from dixit_tournament.errors import RosterError
from dixit_tournament.files.roster import Roster, RosterEntry

_APART = re.compile(r"(keep |seat )?apart( ?\d+)?")
_TABLE = re.compile(r"fixed ?table( number| no)?")
_WHERE = {"in person": True, "inperson": True, "online": False}
_NUMBER = re.compile(r"(?:table ?|t|#)?(\d{1,9})(?:[.,]0*)?")
_NOTHING = {"", "-", "--", "\u2013", "\u2014", "n/a", "none"}
_YES = {"yes", "y", "x", "1", "true", "✓", "✔", "☑", "ja", "oui", "sí", "si", "sì", "sim", "tak"}
_YES |= {"да", "wahr", "vrai", "verdadero", "vero", "waar"}
_NO = {"no", "n", "0", "false", "☐", "nein", "non", "não", "nie", "nee", "нет"}
_NO |= {"falsch", "faux", "falso", "onwaar"}


def is_about_seating(heading: str) -> bool:
    key = heading_key(heading)
    return bool(_APART.fullmatch(key) or _TABLE.fullmatch(key) or key in _WHERE)


def needs_in(roster: Roster) -> Iterator[Needs | None]:
    """For each entry. Raises `RosterError`, naming the row."""
    keys = [heading_key(heading) for heading in roster.extra_columns]
    apart = [i for i, key in enumerate(keys) if _APART.fullmatch(key)]
    table = _only(roster, [i for i, key in enumerate(keys) if _TABLE.fullmatch(key)])
    where = _only(roster, [i for i, key in enumerate(keys) if key in _WHERE])
    in_room = [None] * len(roster.entries) if where is None else _in_room(roster, where)
    for entry, in_person in zip(roster.entries, in_room, strict=True):
        fixed = None if table is None else _table(entry, table)
        needs = Needs(_groups(entry, apart), fixed, in_person)
        yield None if needs == Needs() else needs


def _only(roster: Roster, columns: list[int]) -> int | None:
    filled = [i for i in columns if any(entry.extras[i] for entry in roster.entries)]
    if len(filled) > 1:
        one, other = (roster.extra_columns[i] for i in filled[:2])
        message = f"The columns {one!r} and {other!r} say the same thing. Remove one."
        raise RosterError(message, "same_columns", one=one, other=other)
    return filled[0] if filled else None


def _groups(entry: RosterEntry, columns: list[int]) -> tuple[str, ...]:
    parts = (part.strip() for i in columns for part in re.split("[;\n]", entry.extras[i]))
    groups = {name_key(part): part for part in parts if name_key(part) not in _NOTHING}
    if len(groups) > MOST_GROUPS or any(len(x) > GROUP_CHARACTERS for x in groups.values()):
        raise RosterError(
            f"Row {entry.row}: Apart takes up to {MOST_GROUPS} values, "
            f"each of up to {GROUP_CHARACTERS} characters.",
            "bad_apart",
            row=entry.row,
            most=MOST_GROUPS,
            length=GROUP_CHARACTERS,
        )
    return tuple(groups.values())


def _table(entry: RosterEntry, column: int) -> int | None:
    if (cell := name_key(entry.extras[column])) in _NOTHING:
        return None
    if (number := _NUMBER.fullmatch(cell)) and 1 <= int(number[1]) <= MOST_TABLES:
        return int(number[1])
    message = f"Row {entry.row}: the fixed table {cell[:40]!r} is not a table's number."
    raise RosterError(message, "bad_fixed_table", row=entry.row, cell=cell[:40])


def _in_room(roster: Roster, column: int) -> list[bool | None]:
    """Where some rows are ticked, an empty cell is not. Otherwise the setup decides."""
    ticked = _WHERE[heading_key(heading := roster.extra_columns[column])]
    answers: list[bool | None] = []
    for entry in roster.entries:
        cell = name_key(entry.extras[column])
        if cell in _YES or cell in _NO:
            answers.append(ticked == (cell in _YES))
        elif cell in _NOTHING or heading_key(cell) in _WHERE:
            answers.append(_WHERE.get(heading_key(cell)))
        else:
            message = f"Row {entry.row}: {heading} is yes or no, not {cell[:40]!r}."
            raise RosterError(message, "yes_or_no", row=entry.row, column=heading, cell=cell[:40])
    empty = (not ticked) if ticked in answers else None
    return [empty if answer is None else answer for answer in answers]

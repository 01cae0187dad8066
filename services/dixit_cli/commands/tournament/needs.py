"""Seating needs, and those that cannot be met, in words."""

from collections.abc import Iterator

from dixit_cli.output.amounts import counted
from dixit_schemas.tournament_setup import Needs
from dixit_schemas.tournament_views import Unmet


def unmet_text(unmet: Unmet) -> str:
    names, table = ", ".join(unmet.names), unmet.table
    if unmet.kind == "online":
        return f"In the room, but playing online at table {table} with those who are not: {names}."
    if unmet.kind == "table":
        sign = f" This round has no such table, so put the sign of table {table} on theirs."
        why = sign if unmet.wanted > unmet.tables else ""
        return f"{names} is at table {table}, and not at their fixed table, {unmet.wanted}.{why}"
    shared = f"Apart cannot be met for {unmet.group!r}: {names} share table {table}."
    if unmet.people <= unmet.tables:
        return shared
    most = -(-unmet.people // unmet.tables)
    return (
        f"{shared} It has {unmet.people:,} people for {counted(unmet.tables, 'table')}, "
        f"so the nearest is {most} at a table."
    )


def needs_text(needs: Needs) -> Iterator[str]:
    if needs.in_person is not None:
        yield "in person" if needs.in_person else "online"
    if needs.table:
        yield f"fixed at table {needs.table}"
    yield from (f"apart: {group}" for group in needs.apart)

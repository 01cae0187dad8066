"""What the subcommands share: reaching the service, and printing or saving a list."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from dixit_cli.commands.tournament.common import Session, checked, force_option, format_of, save
from dixit_cli.commands.tournament.showing import print_table
from dixit_cli.options import Callback
from dixit_cli.output.amounts import counted
from dixit_club import files
from dixit_club.calls import Clubs
from dixit_schemas.club_commands import AboutClub, ClubCommand, ClubQuery
from dixit_schemas.ids import read_game_id
from dixit_schemas.subjects import OPERATOR


def clubs(session: Session) -> Clubs:
    return Clubs(session.nc, OPERATOR, patience=20)


async def do(session: Session, club: str, command: ClubCommand, done: str) -> None:
    session.show(await clubs(session).send(club, checked(command)), done)


async def read_all(session: Session, club: str, what: AboutClub, query: ClubQuery) -> Any:
    return files.joined(what, await clubs(session).pages(club, what, checked(query)))


async def show_or_save(
    session: Session,
    club: str,
    what: files.Export,
    query: ClubQuery,
    file: Path | None,
    force: bool,
) -> None:
    format = format_of(file) if file else None
    page = await read_all(session, club, what, query)
    if file and format:
        save(file, files.written(page, format), force)
        session.show({"file": str(file), "rows": page.total}, f"Wrote {file}.")
    elif session.as_json or not page.rows:
        session.show(page, "There is nothing to list.")
    else:
        header, rows = files.table_of(page)
        # Names do as well as ids here.
        end = -1 if header[-1] == "member id" else None
        print_rows(header[:end], [row[:end] for row in rows])


def print_rows(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    numbers = [any(isinstance(row[n], int | float) for row in rows) for n in range(len(header))]
    headings = [x.capitalize() + " " * right for x, right in zip(header, numbers, strict=True)]
    print_table(headings, ([_cell(value) for value in row] for row in rows))


def _cell(value: object) -> object:
    return "" if value is None else f"{value:.2f}" if isinstance(value, float) else value


def questions_left(club: str, count: int) -> list[str]:
    asked = counted(count, "member")
    return [f"{asked} may be in the club twice: dixit-host club questions {club}"] * bool(count)


def _id(text: str) -> str:
    if id := read_game_id(text):
        return id
    raise ValueError("an id has 12 letters and digits; `club list` and `tournament list` show them")


def file_argument(command: Callback) -> Callback:
    path = click.Path(dir_okay=False, path_type=Path)
    return click.argument("file", required=False, type=path)(force_option(command))


Decorator = Callable[[Callback], Callback]
club_argument: Decorator = click.argument("club", type=_id)
tournament_argument: Decorator = click.argument("tournament", type=_id)
find_option: Decorator = click.option(
    "--find", default="", metavar="TEXT", help="Only names that contain this."
)
best_option: Decorator = click.option(
    "--best",
    type=click.IntRange(1, 100),
    default=5,
    show_default=True,
    help="How many of a member's evenings count in the season.",
)

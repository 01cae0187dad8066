"""The results of tables that play with a box, and who did what."""

import re
from collections.abc import Iterator, Sequence

import click

from dixit_cli.commands.tournament.common import AskFirst, Session, subcommand, tournament_argument
from dixit_cli.commands.tournament.showing import print_table, seats_of
from dixit_cli.confirming import will_ask, yes_option
from dixit_cli.output.amounts import counted
from dixit_schemas import tournament_commands as c
from dixit_schemas.names import name_key
from dixit_schemas.tournament_views import Act, HistoryPage, TablesPage, TableView
from dixit_tournament.errors import TournamentError

_DOUBTS = {
    "nobody_scored": "nobody scored",
    "all_equal": "everyone has the same points",
    "places": "these look like places, not points",
    "too_high": "the highest score is more than the game allows",
    "far_apart": "one score is far from the others",
}
_round = click.option("--round", type=int, help="By default the latest that has begun.")


def _score(text: str) -> tuple[str, int | None]:
    if not (parts := re.fullmatch(r"(.+)=\s*(\d{1,9}|no-show|-)\s*", text, re.IGNORECASE)):
        raise ValueError(f"write NAME=POINTS or NAME=no-show, not {text!r}")
    return parts[1], int(parts[2]) if parts[2].isdigit() else None


def _by_full_name(
    round: int, table: TableView, typed: Sequence[tuple[str, int | None]]
) -> c.TablePoints:
    """The first words of a name will do, if they fit nobody else at the table."""
    names, points = {name_key(seat.name): seat.name for seat in table.seats}, {}
    for name, figure in typed:
        key = name_key(name)
        fitting = [key] if key in names else [x for x in names if x.startswith(f"{key} ")]
        if len(fitting) != 1:
            fault = "could be more than one person" if fitting else "is not"
            seated = ", ".join(names.values())
            raise TournamentError(
                f"{name!r} {fault} at table {table.table} of round {round}: {seated}."
            )
        if names[fitting[0]] in points:
            raise TournamentError(f"{names[fitting[0]]} is named twice.")
        points[names[fitting[0]]] = figure
    return points


async def _table(session: Session, id: str, round: int, number: int) -> TableView:
    page = await session.service.read(id, TablesPage, c.TournamentQuery(round=round, table=number))
    if not page.rows:
        raise TournamentError(f"Round {round} has no table {number}.")
    return page.rows[0]


@subcommand
@tournament_argument
@click.argument("table", type=int)
@click.argument("scores", nargs=-1, required=True, type=_score, metavar="NAME=POINTS...")
@_round
@click.option("--reason", default="", help="For a correction. The entrants see it.")
@yes_option
async def result(
    session: Session,
    id: str,
    table: int,
    scores: tuple[tuple[str, int | None], ...],
    round: int | None,
    reason: str,
    yes: bool,
) -> None:
    """Enter or correct the points of a table with a box.

    Name everyone at the table; a first name will do. NAME=no-show is for someone who was not
    there. The same points again settle a result that is disputed or unlikely.

    Example: dixit-host tournament result ID 3 Ann=24 Bob=19 "Cy Roy"=27 Dev=no-show
    """
    round = (await session.view(id)).round if round is None else round
    before = await _table(session, id, round, table)
    points, had_result = _by_full_name(round, before, scores), before.state == "finished"
    old = {seat.name: None if seat.no_show else seat.points for seat in before.seats}
    if had_result and points != old and will_ask(yes):
        raise AskFirst(f"This replaces the result of table {table}: {seats_of(before)}.")
    accepted = await session.service.send(id, c.EnterResult(round, table, points, reason))
    after, view = await _table(session, id, round, table), await session.view(id)
    left = view.tables_playing if round == view.round else None
    session.show(
        accepted,
        f"Round {round}, table {table}: {seats_of(after)}.",
        *([f"Still playing: {counted(left, 'table')}."] if left else []),
        *([f"Round {round} is finished."] if left == 0 and not had_result else []),
    )
    if after.doubt:
        doubt = _DOUBTS.get(after.doubt, after.doubt)
        click.echo(f"It counts, but is unlikely: {doubt}. Enter it again to settle it.", err=True)


@subcommand
@tournament_argument
@_round
async def results(session: Session, id: str, round: int | None) -> None:
    """Show which results are in, missing, disputed or unlikely."""
    round = (await session.view(id)).round if round is None else round
    page = await session.service.read_all(id, TablesPage, c.TournamentQuery(round=round))
    if session.as_json:
        return session.show(page)
    return print_table(["Table ", "Result", "Points"], (y for x in page.rows for y in _lines(x)))


def _lines(table: TableView) -> Iterator[list[object]]:
    status = table.result or f"online, {table.state}"
    is_flagged = status in ("missing", "disputed", "unlikely")
    yield [table.table, status.upper() if is_flagged else status, seats_of(table)]
    if status == "unlikely":
        yield ["", "", _DOUBTS.get(table.doubt or "", "")]
    for report in table.reports if status in ("reported", "disputed") else ():
        names = [seat.name for seat in table.seats]
        yield ["", "", f"{report.name} says: {_points(names, report.points)}"]


def _points(names: Sequence[str], points: Sequence[float | None]) -> str:
    figures = ("no-show" if figure is None else figure for figure in points)
    return ", ".join(f"{name} {figure}" for name, figure in zip(names, figures, strict=True))


@subcommand
@tournament_argument
@click.option("--find", default="", metavar="TEXT", help="Only what names this person.")
async def history(session: Session, id: str, find: str) -> None:
    """List who seated, entered, corrected or took back what."""
    page = await session.service.read_all(id, HistoryPage, c.TournamentQuery(find=find))
    if session.as_json:
        return session.show(page)
    return print_table(["Time", "Who", "What", "Round ", "Table ", ""], map(_act, page.rows[::-1]))


def _act(act: Act) -> list[object]:
    who = f"{act.by} ({act.role})" if act.by else act.role
    what = re.sub("(?<=.)([A-Z])", r" \1", act.what).capitalize()
    about = _points(act.names, act.points) if act.points else ", ".join(act.names)
    time = f"{act.time.astimezone():%Y-%m-%d %H:%M}"
    return [time, who, what, act.round or "", act.table or "", about]

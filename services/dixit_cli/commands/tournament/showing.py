"""Looking at a tournament, and exporting its standings."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dixit_adapters.plain_text import plain
from dixit_cli.commands.tournament.common import (
    Session,
    force_option,
    format_of,
    save,
    subcommand,
    tournament_argument,
)
from dixit_cli.commands.tournament.needs import needs_text, unmet_text
from dixit_cli.output.amounts import counted
from dixit_schemas.tournament_commands import TournamentQuery
from dixit_schemas.tournament_results import Standing
from dixit_schemas.tournament_views import (
    EntrantsPage,
    EntrantView,
    SeatView,
    StandingsPage,
    TablesPage,
    TableView,
    TournamentView,
)
from dixit_text.names import alphabetical
from dixit_tournament.files.exchange import standings_file
from dixit_tournament.files.export import place_in

_SLOWEST_SHOWN = 10
_find = click.option("--find", default="", metavar="TEXT", help="Only names that contain this.")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that ends in a space is that of a column of numbers."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in header:
        table.add_column(
            heading.strip(), justify="right" if heading.endswith(" ") else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(plain(str(cell))) for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=400)).print(table)


def round_title(view: TournamentView) -> str:
    titles = {"final": "The final", "semifinal": "The semi-final round"}
    return titles.get(view.stage or "", f"Round {view.round} of {view.setup.rounds}")


def _clock(start: datetime, end: datetime) -> str:
    return "{}:{:02}".format(*divmod(max(0, int((end - start).total_seconds())), 60))


def _summary(view: TournamentView) -> Iterator[str]:
    present = f", {view.present:,} checked in" if view.setup.check_in else ""
    yield f"{view.name}: {counted(view.entrants, 'entrant')}{present}."
    if view.phase == "ended":
        yield f"It is over. {_champion(view.champion, view.champion_by)}"
    elif view.phase == "playing":
        yield f"{round_title(view)}: {view.tables_playing:,} of {view.tables:,} still playing."
    else:
        yield f"{round_title(view)} is over." if view.round else "It has not begun."
        yield view.obstacle or f"Go on with: dixit-host tournament start {view.tournament}"
    if view.waiting or view.pending:
        yield f"Waiting for a place: {view.waiting:,}. Waiting for approval: {view.pending:,}."
    if view.draw:
        stale = ", but must be seated again" if view.draw.stale else ""
        yield f"The tables of round {view.draw.round} are drawn{stale}."
    yield from (f"Round {x.round}, table {x.table}: the result is {x.why}." for x in view.flags)
    yield from map(unmet_text, view.unmet)
    if view.time_called:
        yield "Time is up: tables are finishing their turn."
    elif view.round_ends_at:
        yield f"Time left: {_clock(view.paused_at or view.time, view.round_ends_at)}."
    if view.next_round_at:
        is_set = view.next_round_at in view.setup.starts
        when = f"at {view.next_round_at:%Y-%m-%d %H:%M} ({view.setup.time_zone or 'as given'})"
        wait = f"in {_clock(view.time, view.next_round_at)}"
        yield f"The next round starts by itself {when if is_set else wait}."
    if view.paused_at:
        yield "It is paused."
    yield from (f"Announcement {said.number}: {said.text}" for said in view.announcements)


def _champion(name: str | None, by: str | None) -> str:
    how = {"lot": ", by lot", None: ""}.get(by, f", on the {by} results")
    return f"The champion is {name}{how}." if name else "There is no champion."


def _seat(seat: SeatView) -> str:
    notes = {
        "no-show": seat.no_show,
        "corrected": seat.corrected,
        "disqualified": seat.disqualified,
    }
    return f"{seat.name} {seat.points}" + "".join(f" ({x})" for x, is_so in notes.items() if is_so)


def seats_of(table: TableView) -> str:
    if table.state == "drawn" or (table.in_person and table.state != "finished"):
        return ", ".join(seat.name for seat in table.seats)
    return ", ".join(map(_seat, sorted(table.seats, key=lambda seat: seat.place or 0)))


def _print_tables(tables: Iterable[TableView], now: datetime) -> None:
    def row(table: TableView) -> list[object]:
        turn = f"{table.turns_done + 1}/{table.turns or '?'}" if table.phase else ""
        awaited = ", ".join(seat.name for seat in table.seats if seat.awaited)
        waited = _clock(table.since, now) if table.since and table.state == "playing" else ""
        state = table.phase if table.state == "playing" and table.phase else table.state
        seats, game = seats_of(table), "box" if table.in_person else table.game or ""
        return [
            table.table,
            game,
            turn,
            table.trouble or table.result or state,
            waited,
            awaited,
            seats,
        ]

    print_table(["Table ", "Game", "Turn ", "State", "For ", "Awaited", "Points"], map(row, tables))


@subcommand
@tournament_argument
async def status(session: Session, id: str) -> None:
    """Say how far it has got, and show the slowest tables."""
    view = await session.view(id)
    session.show(view, *_summary(view))
    if view.tables_playing and not session.as_json:
        query = TournamentQuery(limit=min(view.tables_playing, _SLOWEST_SHOWN), slow_first=True)
        click.echo()
        _print_tables((await session.service.read(id, TablesPage, query)).rows, view.time)


@subcommand
@tournament_argument
@click.option("--round", type=int, help="By default the draw, or else the latest.")
@_find
async def tables(session: Session, id: str, round: int | None, find: str) -> None:
    """List a round's tables, and who is awaited at each."""
    view = await session.view(id)
    round = view.draw.round if view.draw and round is None else round
    page = await session.service.read_all(id, TablesPage, TournamentQuery(find=find, round=round))
    if session.as_json:
        return session.show(page)
    _print_tables(page.rows, view.time)
    return session.show(page, *(f"Bye: {name}" for name in page.byes))


@subcommand
@tournament_argument
@_find
async def entrants(session: Session, id: str, find: str) -> None:
    """List the entrants, and who has checked in."""
    page = await session.service.read_all(id, EntrantsPage, TournamentQuery(find=find))
    if session.as_json:
        return session.show(page)
    rows = sorted(page.rows, key=lambda entrant: alphabetical(entrant.name))
    return print_table(["Name", "Status", "Table ", "Notes"], map(_entrant, rows))


def _entrant(x: EntrantView) -> list[object]:
    notes = [
        *(["disqualified"] if x.disqualified else []),
        *([f"number {x.place} on the waiting list"] if x.place else []),
        *(needs_text(x.needs) if x.needs else []),
        *([f"link claimed {x.claims} times"] if x.claims > 1 else []),
        *([f"{x.same_address - 1:,} later from this address"] if x.same_address > 1 else []),
    ]
    return [
        x.name,
        x.status + (" (bot)" if x.bot else ""),
        x.table or x.drawn or "",
        ", ".join(notes),
    ]


@subcommand
@tournament_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@force_option
async def standings(session: Session, id: str, file: Path | None, force: bool) -> None:
    """Show the standings, or export them.

    FILE ends in .csv, .xlsx or .json.

    Example: dixit-host tournament standings ID results.xlsx
    """
    format = format_of(file) if file else "json"
    page = await session.service.read_all(id, StandingsPage)
    verdict = _champion(page.champion, page.rows[0].ahead_by if page.rows else None)
    verdict = verdict if page.final else "These standings are not final."
    if file:
        save(file, standings_file(page, format), force)
        done = f"Wrote {counted(page.total, 'row')} to {file}. {verdict}"
        session.show({"file": str(file), "rows": page.total, "final": page.final}, done)
    elif session.as_json:
        click.echo(standings_file(page, format))
    else:
        header = ["Rank ", "Name", "Points ", "Share ", "Opponents ", "Places", "Notes"]
        print_table(header, map(_standing, page.rows))
        session.show(page, "", verdict)


def _standing(row: Standing) -> list[object]:
    places = {game.round: str(place_in(game)) for game in row.games}
    places |= dict.fromkeys(row.bye_rounds, "bye")
    stood_in = sum(game.stand_in_points for game in row.games)
    notes = [
        *([row.reached] if row.reached != "qualifying" else []),
        *([row.out] if row.out else []),
        *([f"penalty {row.penalty}"] if row.penalty else []),
        *([f"{stood_in} by a bot, not counted"] if stood_in else []),
    ]
    figures = (f"{figure:.2f}" for figure in (row.points, row.share, row.opponents))
    each = " ".join(places.get(number, "-") for number in range(1, max(places, default=0) + 1))
    return [row.rank if row.ranked else "-", row.name, *figures, each, ", ".join(notes)]

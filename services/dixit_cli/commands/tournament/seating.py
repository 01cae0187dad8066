"""Seating a round, changing the draw, starting it, and taking that back."""

import click
from msgspec import to_builtins

from dixit_cli.commands.tournament.common import Session, subcommand, tournament_argument
from dixit_cli.commands.tournament.needs import unmet_text
from dixit_cli.commands.tournament.showing import round_title, seats_of
from dixit_cli.output.amounts import counted
from dixit_client import RefusedError
from dixit_schemas import tournament_commands as c
from dixit_schemas.replies import Reason
from dixit_schemas.tournament_views import TablesPage


async def _show_draw(session: Session, id: str) -> None:
    view = await session.view(id)
    query = c.TournamentQuery(round=view.draw.round if view.draw else None)
    page = await session.service.read_all(id, TablesPage, query)

    def where(in_person: bool) -> str:
        return " (online)" if view.boxes and not in_person else ""

    session.show(
        to_builtins(page) | {"unmet": view.unmet},
        *(f"Table {x.table}{where(x.in_person)}: {seats_of(x)}" for x in page.rows),
        *(f"Bye: {name}" for name in page.byes),
        *map(unmet_text, view.unmet),
        f"To start round {page.round}: dixit-host tournament start {id}",
    )


@subcommand
@tournament_argument
@click.option("--afresh", is_flag=True, help="Drop any swaps.")
async def seat(session: Session, id: str, afresh: bool) -> None:
    """Show everyone their next table, before its clock starts."""
    await session.service.send(id, c.DrawRound(afresh=afresh))
    await _show_draw(session, id)


async def _change(session: Session, id: str, change: c.SwapSeats | c.ChangeTable) -> None:
    if (await session.view(id)).draw is None:
        await session.service.send(id, c.DrawRound())
    await session.service.send(id, change)
    await _show_draw(session, id)


@subcommand
@tournament_argument
@click.argument("one")
@click.argument("other")
async def swap(session: Session, id: str, one: str, other: str) -> None:
    """Let two people change places in the next round.

    Example: dixit-host tournament swap ID "Ann Lee" Bob
    """
    await _change(session, id, c.SwapSeats(one, other))


@subcommand
@tournament_argument
@click.argument("table", type=int)
@click.argument("where", type=click.Choice(["in-person", "online"]))
async def move_table(session: Session, id: str, table: int, where: str) -> None:
    """Have one table of the next round play with a box, or online.

    Example: dixit-host tournament move-table ID 6 online
    """
    await _change(session, id, c.ChangeTable(table, where == "in-person"))


@subcommand
@tournament_argument
async def start(session: Session, id: str) -> None:
    """Start the next round, and seat it if `seat` has not."""
    accepted = await session.service.send(id, c.StartRound())
    view = await session.view(id)
    session.show(
        to_builtins(accepted) | ({"unmet": view.unmet} if view.unmet else {}),
        f"{round_title(view)} has begun, at {counted(view.tables, 'table')}.",
        *map(unmet_text, view.unmet),
        *([f"Who sits where: dixit-host tournament tables {id}"] if view.boxes else []),
    )


@subcommand
@tournament_argument
@click.option("--with-results", is_flag=True, help="Even if tables have results, which are lost.")
async def take_back(session: Session, id: str, with_results: bool) -> None:
    """Undo the start of the latest round.

    Its games stop and count for nothing. The round then waits for `start`.
    """
    round = (await session.view(id)).round
    try:
        await session.do(id, c.TakeBackRound(round, with_results), f"Round {round} is taken back.")
    except RefusedError as error:
        if error.code == Reason.ASK_FIRST:
            raise click.ClickException(f"{error} To go on, add --with-results.") from error
        raise

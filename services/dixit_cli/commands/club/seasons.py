"""A club's seasons."""

from pathlib import Path

import click

from dixit_cli.commands.club.common import (
    best_option,
    club_argument,
    do,
    file_argument,
    find_option,
    show_or_save,
    tournament_argument,
)
from dixit_cli.commands.tournament.common import Session, subcommand
from dixit_schemas import club_commands as c


@subcommand
@club_argument
@file_argument
@find_option
@click.option("--season", "number", type=int, metavar="NUMBER", help="By default the latest.")
async def season(
    session: Session, club: str, file: Path | None, force: bool, find: str, number: int | None
) -> None:
    """Show the season, or write it to a .csv, .xlsx or .json."""
    await show_or_save(session, club, "season", c.ClubQuery(find=find, season=number), file, force)


@subcommand
@club_argument
@click.argument("name")
@best_option
async def start_season(session: Session, club: str, name: str, best: int) -> None:
    """Begin a season, for the evenings that are added from now."""
    await do(session, club, c.StartSeason(name, best), f"{name} has begun.")


@subcommand
@club_argument
@click.argument("number", type=int)
@click.option("--name", help="Its new name.")
@click.option("--best", type=click.IntRange(1, 100), help="How many evenings count.")
async def set_season(
    session: Session, club: str, number: int, name: str | None, best: int | None
) -> None:
    """Change a season's name, or how many evenings count."""
    await do(session, club, c.ChangeSeason(number, name, best), "Changed.")


@subcommand
@club_argument
@tournament_argument
@click.argument("number", type=int)
async def move_evening(session: Session, club: str, tournament: str, number: int) -> None:
    """Count an evening in the season with this NUMBER."""
    await do(session, club, c.MoveEvening(tournament, number), f"Moved to season {number}.")

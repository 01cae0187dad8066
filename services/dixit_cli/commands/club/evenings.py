"""A club's evenings: the tournaments that count for it."""

from pathlib import Path

import click

from dixit_cli.commands.club.common import (
    club_argument,
    clubs,
    do,
    file_argument,
    print_rows,
    questions_left,
    read_all,
    show_or_save,
    tournament_argument,
)
from dixit_cli.commands.tournament.common import Session, subcommand
from dixit_cli.output.amounts import counted
from dixit_schemas import club_commands as c
from dixit_schemas import club_views as v
from dixit_schemas.names import name_key
from dixit_schemas.tournament_commands import NewEntrant, SeedEntrants
from dixit_schemas.tournament_views import EntrantsPage

# So many names fit in one command, however long they are.
_MOST_SEEDS = 250
_season = click.option("--season", type=int, metavar="NUMBER", help="Only those of this season.")


@subcommand
@club_argument
@tournament_argument
@click.option("--season", type=int, metavar="NUMBER", help="By default the latest.")
async def add_evening(session: Session, club: str, tournament: str, season: int | None) -> None:
    """Count a tournament, past or to come, for the club."""
    accepted = await clubs(session).send(club, c.AddEvening(tournament, season=season))
    view = await clubs(session).read(club, v.ClubView)
    done = f"{tournament} counts for {view.name}."
    session.show(accepted, done, *questions_left(club, view.questions))


@subcommand
@club_argument
@tournament_argument
@click.argument("names", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Every member.")
async def enter(
    session: Session, club: str, tournament: str, names: tuple[str, ...], everyone: bool
) -> None:
    """Enter members in a tournament, and count it for the club."""
    if bool(names) == everyone:
        raise click.UsageError("Give either NAMES or --all.")
    page: v.MembersPage = await read_all(session, club, "members", c.ClubQuery())
    known = {name_key(x.name): x for x in page.rows}
    if strangers := [name for name in names if name_key(name) not in known]:
        raise click.ClickException(f"No member is called {strangers[0]!r}. Nobody was entered.")
    chosen = page.rows if everyone else dict.fromkeys(known[name_key(name)] for name in names)
    await clubs(session).send(club, c.AddEvening(tournament))
    entrants = (NewEntrant(x.name, member=x.member) for x in chosen)
    accepted = await session.service.enter(tournament, entrants)
    session.show(accepted, f"Entered {counted(accepted.added, 'member')}.")


@subcommand
@club_argument
@tournament_argument
async def seed(session: Session, club: str, tournament: str) -> None:
    """Spread the best rated over the first round's tables."""
    query = c.ClubQuery(tournament=tournament)
    rated = (await clubs(session).read(club, v.AttendeesPage, query)).rows
    entered = {x.name for x in (await session.service.read_all(tournament, EntrantsPage)).rows}
    names = tuple(x.entrant for x in rated if x.games and x.entrant in entered)[:_MOST_SEEDS]
    await session.do(tournament, SeedEntrants(names), f"Seeded {counted(len(names), 'entrant')}.")


@subcommand
@club_argument
@file_argument
@_season
async def evenings(
    session: Session, club: str, file: Path | None, force: bool, season: int | None
) -> None:
    """List the evenings, or write them to a file."""
    await show_or_save(session, club, "evenings", c.ClubQuery(season=season), file, force)


@subcommand
@club_argument
@tournament_argument
async def evening(session: Session, club: str, tournament: str) -> None:
    """Show who came to one evening, and what they earned."""
    query = c.ClubQuery(tournament=tournament)
    page: v.AttendeesPage = await read_all(session, club, "evening", query)
    if session.as_json or not page.rows:
        return session.show(page, "No member has entered.")
    rows = [(x.place, x.name, x.entrant, x.points, x.rating) for x in page.rows]
    return print_rows(("place", "member", "entered as", "season points", "rating"), rows)


@subcommand
@club_argument
@file_argument
@_season
@click.option("--member", metavar="NAME", help="Only this member's.")
async def games(
    session: Session,
    club: str,
    file: Path | None,
    force: bool,
    season: int | None,
    member: str | None,
) -> None:
    """List the games, seat by seat, or write them to a file."""
    query = c.ClubQuery(season=season, member=member)
    await show_or_save(session, club, "games", query, file, force)


@subcommand
@club_argument
@tournament_argument
@click.argument("entrant")
@click.argument("member", required=False)
async def match(
    session: Session, club: str, tournament: str, entrant: str, member: str | None
) -> None:
    """Say which member an entrant was; by default a new one."""
    done = f"{entrant} was {member or 'a new member'}."
    await do(session, club, c.MatchEntrant(tournament, entrant, member), done)


@subcommand
@club_argument
@tournament_argument
async def remove_evening(session: Session, club: str, tournament: str) -> None:
    """Stop counting a tournament for the club."""
    await do(session, club, c.RemoveEvening(tournament), f"{tournament} no longer counts.")

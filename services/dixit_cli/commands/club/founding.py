"""Founding a club, its links, and the clubs of a host."""

from typing import Any, BinaryIO

import click
from msgspec import json

from dixit_cli.commands.club.common import (
    best_option,
    club_argument,
    clubs,
    do,
    print_rows,
    questions_left,
)
from dixit_cli.commands.club.members import read_people
from dixit_cli.commands.tournament.common import Session, json_option, subcommand, url_option
from dixit_cli.confirming import confirm, yes_option
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_client import new_token
from dixit_club import store
from dixit_schemas import club_commands as c
from dixit_schemas.club_views import NO_SUCH_CLUB, ClubView


def _link(url: str, club: str, token: str | None) -> str:
    return f"{url}/c/{club}#token={token}"


@subcommand
@click.argument("name")
@click.argument("roster", type=click.File("rb"), required=False)
@best_option
@url_option
async def create(
    session: Session, name: str, roster: BinaryIO | None, best: int, url: str | None
) -> None:
    """Found a club, with the members in ROSTER if given."""
    people, token, service = read_people(roster), new_token(), clubs(session)
    club = (await service.create(c.CreateClub(name, best), token)).club
    await service.add(club, people)
    view, url = await service.read(club, ClubView), session.url(url)
    links = {"organiser": _link(url, club, token), "members": _link(url, club, view.link)}
    session.show(
        {"club": club, "members": view.members, "token": token, "links": links},
        f"Founded {view.name} as {club}, with {counted(view.members, 'member')}.",
        f"For its organisers, shown only now: {links['organiser']}",
        f"For its members: {links['members']}",
    )


@subcommand
@club_argument
async def status(session: Session, club: str) -> None:
    """Show its size and its seasons."""
    view = await clubs(session).read(club, ClubView)
    sizes = (view.members, "member"), (view.evenings, "evening"), (view.games, "game")
    session.show(
        view,
        f"{view.name}: {', '.join(counted(*size) for size in sizes)}.",
        *(f"Season {x.season}, {x.name}: the best {x.best} count." for x in view.seasons),
        *questions_left(club, view.questions),
    )


@subcommand
@club_argument
@click.argument("name")
async def rename(session: Session, club: str, name: str) -> None:
    """Give the club another name."""
    await do(session, club, c.RenameClub(name), "Renamed.")


@subcommand
@club_argument
@click.option("--replace", is_flag=True, help="End the present link, and make another.")
@url_option
async def link(session: Session, club: str, replace: bool, url: str | None) -> None:
    """Print the link with which members see the club."""
    if replace:
        await clubs(session).send(club, c.ReplaceClubLink())
    token = (await clubs(session).read(club, ClubView)).link
    made = _link(session.url(url), club, token)
    session.show({"club": club, "token": token, "link": made}, made)


@subcommand
@club_argument
@url_option
async def organiser_link(session: Session, club: str, url: str | None) -> None:
    """End the organisers' link, and print a new one."""
    await clubs(session).send(club, c.ReplaceClubOrganiser(token := new_token()))
    made = _link(session.url(url), club, token)
    session.show({"club": club, "token": token, "link": made}, made)


@click.command("list")
@json_option
@target_options
def list_(target: Target, as_json: bool) -> None:
    """List this host's clubs."""

    async def read() -> list[dict[str, Any]]:
        async with reach(target) as nc:
            return [
                {"club": x.id, "created": x.created.date(), "members": len(x.by_name)}
                | {"evenings": len(x.evenings), "name": x.name}
                async for x in store.load_all(nc)
            ]

    found = sorted(run(read()), key=lambda row: row["created"])
    if as_json:
        click.echo(json.encode(found))
    elif found:
        print_rows(list(found[0]), [list(row.values()) for row in found])
    else:
        click.echo("There are no clubs. Begin with: dixit-host club create --help")


@click.command()
@club_argument
@yes_option
@target_options
def delete(target: Target, club: str, yes: bool) -> None:
    """Delete one for good. Its tournaments stay."""

    async def remove() -> bool:
        async with reach(target) as nc:
            return await store.delete(nc, club)

    if not yes:
        confirm(f"This deletes the members, seasons and ratings of {club} for good.")
    if not run(remove()):
        raise click.ClickException(NO_SUCH_CLUB.message)
    click.echo(f"Deleted {club}.")

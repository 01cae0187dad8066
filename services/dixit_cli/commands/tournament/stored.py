"""Listing and deleting tournaments, which needs no running service."""

from typing import Any

import click
from msgspec import json

from dixit_cli.commands.tournament.common import json_option, tournament_argument
from dixit_cli.commands.tournament.showing import print_table
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_schemas.tournament_views import NO_SUCH_TOURNAMENT
from dixit_tournament import store
from dixit_tournament.rules.views import phase_of


@click.command("list")
@json_option
@target_options
def list_(target: Target, as_json: bool) -> None:
    """List this host's tournaments."""

    async def read() -> list[dict[str, Any]]:
        async with reach(target) as nc:
            return [
                {"tournament": t.id, "created": t.created, "phase": phase_of(t)}
                | {"round": len(t.rounds), "entrants": t.staying, "name": t.name}
                async for t in store.load_all(nc)
            ]

    found = sorted(run(read()), key=lambda row: row["created"])
    if as_json:
        click.echo(json.encode(found))
    elif found:
        rows = ([*(row | {"created": row["created"].date()}).values()] for row in found)
        print_table(["Id", "Created", "Phase", "Round ", "Entrants ", "Name"], rows)
    else:
        click.echo("There are no tournaments. Begin with: dixit-host tournament create --help")


@click.command()
@tournament_argument
@click.confirmation_option(prompt="Delete its entrants, their details and its standings for good?")
@target_options
def delete(target: Target, id: str) -> None:
    """Delete one that has ended or never begun. Its games stay."""

    async def remove() -> None:
        async with reach(target) as nc:
            if (t := await store.load(nc, id)) is None:
                raise click.ClickException(NO_SUCH_TOURNAMENT.message)
            if store.is_running(t):
                raise click.ClickException(f"It is running. First: dixit-host tournament end {id}")
            await store.delete(nc, id)

    run(remove())
    click.echo(f"Deleted {id}.")

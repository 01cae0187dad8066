"""dixit-host rebuild"""

import click

from dixit_adapters.plain_text import plain
from dixit_cli.game_arguments import json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.maintenance.rebuild import Rebuilt
from dixit_operator.maintenance.rebuild import rebuild as rebuild_index


@click.command()
@json_option
@target_options
def rebuild(as_json: bool, target: Target) -> None:
    """Remake the index, the search and clubs' ratings from the logs alone.

    The host may be running. Exits with 1 if a game cannot be read, and names it.

    Example: dixit-host rebuild
    """
    rebuilt = run(_rebuild(target))
    if as_json:
        print_json(rebuilt)
    else:
        written = counted(rebuilt.written, "index entry", "index entries")
        games = counted(rebuilt.games, "game")
        click.echo(f"Read {games}. Wrote {written} and removed {rebuilt.removed:,}.")
        name_troubled_games(rebuilt)
    if rebuilt.unreadable:
        raise click.exceptions.Exit(1)


def name_troubled_games(rebuilt: Rebuilt) -> None:
    for game, why in rebuilt.unreadable.items():
        click.echo(f"{game} is unreadable: {plain(why)}. Try: dixit-host repair {game}")
    for game in rebuilt.lost:
        click.echo(f"{game} has lost its log, and is no longer listed. A backup may hold it.")
    for game in rebuilt.incomplete:
        click.echo(f"{game} is an unfinished import or fork, and was left alone.")


async def _rebuild(target: Target) -> Rebuilt:
    async with reach(target) as nc:
        return await rebuild_index(nc)

"""dixit-host repair"""

from pathlib import Path

import click

from dixit_bus.store.game_log import GameLog
from dixit_cli.game_arguments import game_id, json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.maintenance.repair import examine, remove_foreign
from dixit_schemas.ids import GameId


@click.command()
@click.argument("game", type=game_id)
@click.option("--dry-run", is_flag=True, help="Say what would be removed, and change nothing.")
@json_option
@target_options
def repair(game: GameId, dry_run: bool, as_json: bool, target: Target) -> None:
    """Remove foreign messages that have stopped a game, so that it plays on.

    Each is first saved in the data folder. A message that may hold a move is never removed.

    Example: dixit-host repair K7M2-QX9D-4TRW
    """
    foreign = run(_repair(target, game, dry_run))
    if as_json:
        found = [{"sequence": at, "saved": path and str(path)} for at, path in foreign.items()]
        print_json({"game": game, "foreign": found})
    elif not foreign:
        click.echo(f"{game} has no foreign message, and reads to its end.")
    else:
        done = "Would remove" if dry_run else "Removed"
        click.echo(f"{done} {counted(len(foreign), 'foreign message')} from {game}:")
        for sequence, path in foreign.items():
            click.echo(f"  message {sequence}" + (f", saved as {path}" if path else ""))


async def _repair(target: Target, id: GameId, dry_run: bool) -> dict[int, Path | None]:
    async with reach(target) as nc:
        if await GameLog(nc).last(id) is None:
            await GameLog(nc).refuse_if_lost(id)
            raise click.ClickException(f"There is no game {id}.")
        finding = await examine(nc, id)
        if dry_run:
            return dict.fromkeys(stored.sequence for stored in finding.foreign)
        saved: dict[int, Path | None] = {
            stored.sequence: target.folder.write(f"removed-{id}-{stored.sequence}", stored.data)
            for stored in finding.foreign
        }
        await remove_foreign(nc, id, finding)
        return saved

"""dixit-host export"""

import os
from pathlib import Path

import click

from dixit_bus.errors import SetupError, Unreadable
from dixit_cli.game_arguments import game_id, stored_game
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.inspect import game_file
from dixit_operator.inspect.history import History
from dixit_operator.whole_file import sync
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Refused


@click.command()
@click.argument("game", type=game_id)
@click.option("--public", is_flag=True, help="Write the finished game's public record instead.")
@click.option("--json", is_flag=True, expose_value=False, help="It is JSON Lines either way.")
@target_options
def export(game: GameId, public: bool, target: Target) -> None:
    """Write a game's log to standard output as JSON Lines, with all its secrets.

    The host may be stopped. A damaged log is written whole too, and the exit code is 1.

    Example: dixit-host export K7M2Q9XW4TBD > game.jsonl
    """
    history = run(_read(target, game))
    if history.half_copied:
        raise SetupError(f"An import or fork of game {game} has not finished.")
    written = game_file.record(history) if public else game_file.export(history)
    if isinstance(written, Refused):
        raise SetupError(written.message)
    click.echo(written, nl=False)
    # Whoever exports to a file may delete the game next.
    if (file := Path("/dev/stdout").resolve()).is_file():
        os.fsync(1)
        sync(file.parent)
    if history.damage:
        raise Unreadable(f"The export is whole, but the log is damaged. {history.damage}")


async def _read(target: Target, game: GameId) -> History:
    async with reach(target) as nc:
        return await stored_game(nc, game)

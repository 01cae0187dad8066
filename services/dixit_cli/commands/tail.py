"""dixit-host tail"""

from collections import deque
from contextlib import aclosing

import click
from msgspec.structs import asdict

from dixit_adapters.plain_text import plain
from dixit_bus.errors import Unreadable
from dixit_bus.jetstream.server import connected
from dixit_bus.store.game_log import GameLog
from dixit_cli.game_arguments import (
    console,
    game_id,
    json_option,
    print_json,
    secrets_option,
    stored_game,
)
from dixit_cli.options import Target, target_options
from dixit_cli.output.timeline import tell_moment
from dixit_cli.running import run_until_stopped
from dixit_operator.inspect.history import Step
from dixit_operator.inspect.scenes import EVERYONE, NOBODY
from dixit_operator.inspect.tail import follow
from dixit_operator.inspect.timeline import moment
from dixit_schemas.ids import GameId


@click.command()
@click.argument("game", type=game_id, required=False)
@click.option(
    "-n",
    "--lines",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="The events of GAME to show first.",
)
@secrets_option
@json_option
@target_options
def tail(game: GameId | None, lines: int, secrets: bool, as_json: bool, target: Target) -> None:
    """Show events as they are stored: one game's until it ends, or every game's until Ctrl-C.

    It reads the log itself, so it needs NATS but no service.

    Example: dixit-host tail K7M2Q9XW4TBD --secrets
    """
    run_until_stopped(_tail(target, game, lines, secrets, as_json))


async def _tail(
    target: Target, game: GameId | None, lines: int, secrets: bool, as_json: bool
) -> None:
    out = console()

    def show(step: Step) -> None:
        told = moment(step, EVERYONE if secrets else NOBODY, command_ids=secrets)
        if as_json:
            print_json({"game": step.game.id} | asdict(told))
        else:
            out.print(tell_moment(told, "" if game else step.game.id), soft_wrap=True)

    async with connected(target.server()) as nc:
        after, shown = await GameLog(nc).stream.last_sequence(), 0
        if game:
            history = await stored_game(nc, game)
            for step in deque(history.steps(), lines):
                show(step)
            if history.state().ending:
                return
            shown = history.latest
        click.echo(f"Following {game or 'every game'}. Press Ctrl-C to stop.", err=True)
        async with aclosing(follow(nc, after, game)) as news:
            async for id, heard in news:
                if isinstance(heard, Unreadable):
                    click.echo(plain(f"Game {id} is damaged: {heard}"), err=True)
                elif heard.number > shown:
                    show(heard)
                    if game and heard.game.ending:
                        return

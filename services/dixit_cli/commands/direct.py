"""dixit-host direct"""

import click

from dixit_adapters.plain_text import plain
from dixit_bus.jetstream.server import connected
from dixit_cli import game_arguments
from dixit_cli.confirming import confirm, will_ask, yes_option
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_client import Client, new_token
from dixit_operator.inspect.scenes import player_named
from dixit_schemas import commands as c
from dixit_schemas.ids import GameId, key_of
from dixit_schemas.subjects import OPERATOR
from dixit_schemas.views import Player, View

_PATIENCE = 5
_DONE = {
    "pause": "Game {game} is paused.",
    "resume": "Game {game} goes on.",
    "end-wait": "Game {game} waits no longer.",
    "abandon": "Game {game} is abandoned.",
    "remove": "{name} is removed from game {game}.",
    "reseat": "{name} has a new private link, and the old one no longer works:",
}


@click.command()
@click.argument("game", type=game_arguments.game_id)
@click.argument("action", type=click.Choice(list(_DONE)), metavar="ACTION")
@click.argument("player", required=False)
@yes_option
@game_arguments.url_option
@game_arguments.json_option
@target_options
def direct(
    game: GameId,
    action: str,
    player: str | None,
    yes: bool,
    url: str | None,
    as_json: bool,
    target: Target,
) -> None:
    """Act at any table as its owner could.

    The log shows that the operator did it. PLAYER is a name or a seat's id.

    \b
    pause, resume   Stop the clock and the moves, or go on.
    end-wait        Go on as if the deadline had passed.
    abandon         End the game now, with no winner.
    remove PLAYER   Send a player away for good. A bot plays their seat.
    reseat PLAYER   Print a new private link, and end the old one.

    Example: dixit-host direct K7M2Q9XW4TBD reseat Ruby
    """
    if (player is not None) != (action in ("remove", "reseat")):
        raise click.UsageError(f"`{action}` {'needs a' if player is None else 'takes no'} PLAYER.")
    if action == "abandon" and will_ask(yes):
        view = run(_view(target, game))
        names = ", ".join(seat.name for seat in view.players) or "no players"
        confirm(f"Game {game} ({names}) will end with no winner, and cannot be resumed.")
    token = new_token()
    seat, number = run(_direct(target, game, action, player, token))
    link = game_arguments.private_link(game_arguments.site(target, url), game, token)
    access = {"token": token, "link": link} if action == "reseat" else {}
    if as_json:
        done = {"game": game, "action": action, "number": number}
        game_arguments.print_json(done | {"player": seat.id if seat else None} | access)
        return
    click.echo(plain(_DONE[action].format(game=game, name=seat.name if seat else "")))
    if access:
        click.echo(link)


async def _view(target: Target, game: GameId) -> View:
    async with connected(target.server()) as nc:
        return await Client.on(nc, OPERATOR, patience=_PATIENCE).view(game)


async def _direct(
    target: Target, game: GameId, action: str, player: str | None, token: str
) -> tuple[Player | None, int]:
    async with connected(target.server()) as nc:
        client = Client.on(nc, OPERATOR, patience=_PATIENCE)
        view = await client.view(game)
        seat = None if player is None else player_named(view, player)
        accepted = await client.send(game, _command(action, view, seat, token), None)
        return seat, accepted.number


def _command(action: str, view: View, seat: Player | None, token: str) -> c.OwnerCommand:
    if seat:
        return (
            c.RemovePlayer(seat.id) if action == "remove" else c.AssignSeat(seat.id, key_of(token))
        )
    commands: dict[str, c.OwnerCommand] = {
        "pause": c.PauseGame(),
        "resume": c.ResumeGame(),
        "end-wait": c.EndWait(view.round, view.phase, view.storyteller),
        "abandon": c.AbandonGame(),
    }
    return commands[action]

"""dixit-host fork"""

import click

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_cli import game_arguments
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.maintenance import copy
from dixit_schemas.ids import GameId


@click.command()
@click.argument("game", type=game_arguments.game_id)
@click.option(
    "--at",
    type=click.IntRange(1),
    metavar="N",
    help="The last event to copy, with any that were stored with it; by default the latest.",
)
@click.option(
    "--paused", is_flag=True, help="No clock runs and no bot moves until the owner resumes."
)
@game_arguments.url_option
@game_arguments.json_option
@target_options
def fork(
    game: GameId, at: int | None, paused: bool, url: str | None, as_json: bool, target: Target
) -> None:
    """Make a playable copy of a game from one of its events, with a new link for each seat.

    The owner gets a link too. The original is not touched, but the links show its hands: keep them
    to yourself.

    Example: dixit-host fork K7M2Q9XW4TBD --at 57
    """
    made, site = run(_fork(target, game, at, paused)), game_arguments.site(target, url)
    id = made.history.game

    def access(token: str | None) -> dict[str, str | None]:
        return {"token": token, "link": token and game_arguments.private_link(site, id, token)}

    if as_json:
        seats = [{"player": s.player, "name": s.name} | access(s.token) for s in made.seats]
        whole = {"game": id, "origin": game, "at": made.at, "owner": access(made.owner)}
        game_arguments.print_json(whole | {"seats": seats})
        return
    click.echo(f"Game {id} is a fork of {game} after event {made.at}.")
    holders = [
        ("The owner", made.owner),
        *((f"{s.name} ({s.player})", s.token) for s in made.seats),
    ]
    width = max(len(name) for name, _ in holders)
    for name, token in holders:
        click.echo(f"  {plain(name):<{width}}  {access(token)['link'] or 'a bot plays this seat'}")


async def _fork(target: Target, game: GameId, at: int | None, paused: bool) -> copy.Fork:
    async with reach(target) as nc:
        origin = await game_arguments.stored_game(nc, game)
        made = copy.fork(origin, at or origin.latest, now(), paused)
        await copy.store(nc, made.history)
        return made

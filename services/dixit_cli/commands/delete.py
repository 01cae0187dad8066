"""dixit-host delete"""

import click
from msgspec import json
from nats.aio.client import Client as Nats

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_bus.errors import Unreadable
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_cli.confirming import yes_option
from dixit_cli.game_arguments import game_id, json_option
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_game.index_entries import state_of
from dixit_operator.inspect.standing import read_standing
from dixit_operator.maintenance.delete import delete_game
from dixit_operator.maintenance.tournament_needs import TournamentNeeds
from dixit_schemas.ids import GameId


@click.command()
@click.argument("game", type=game_id)
@yes_option
@click.option("--force", is_flag=True, help="Even if an unfinished tournament needs it.")
@json_option
@target_options
def delete(game: GameId, yes: bool, force: bool, as_json: bool, target: Target) -> None:
    """Delete a game and its chat for good, whatever its state.

    Example: dixit-host delete K7M2-QX9D-4TRW
    """
    # A connection that waits on a person would be dropped by the server.
    if not yes:
        what = run(_look(target, game, force, then_delete=False))
        click.confirm(f"Delete {game} ({what}) for good?", abort=True, err=True)
    what = run(_look(target, game, force, then_delete=True))
    click.echo(json.encode({"deleted": game}) if as_json else f"Deleted {game} ({what}).")


async def _look(target: Target, id: GameId, force: bool, then_delete: bool) -> str:
    async with reach(target) as nc:
        what, tournament = await _describe(nc, id)
        if not force and await TournamentNeeds(nc).needs(tournament, now()):
            raise click.ClickException(
                f"{id} is a table of an unfinished tournament. To delete it even so, add --force."
            )
        if then_delete:
            await delete_game(nc, id, now())
            await nc.flush()
            try:
                await GameLog(nc).last(id)
            except Unreadable as error:
                raise click.ClickException(
                    f"Deleted {id}, but for a damaged message, which NATS cannot remove. "
                    "To be rid of it, run `dixit-host backup` and restore into an empty folder."
                ) from error
        return what


async def _describe(nc: Nats, id: GameId) -> tuple[str, str | None]:
    """The game in a few words, and its tournament."""
    entry = await Index(nc).peek(id)
    try:
        standing = await read_standing(GameLog(nc), id)
    except Unreadable:
        return "unreadable", entry.tournament if entry else None
    if standing is None and entry is None:
        raise click.ClickException(f"There is no game {id}.")
    if standing is None:
        return "lost, but for its index entry", None
    game = standing.game
    players = plain(", ".join(seat.name for seat in game.seats.values())) or "no players"
    return f"{state_of(game)}: {players}", game.tournament

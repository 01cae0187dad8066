"""dixit-host import"""

from typing import IO

import click

from dixit_adapters.plain_text import plain
from dixit_bus.errors import SetupError
from dixit_cli.game_arguments import deck_of, json_option, print_json, read_file
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_game.index_entries import state_of
from dixit_operator.inspect.history import History
from dixit_operator.maintenance import copy
from dixit_operator.verify.check import verify


@click.command("import")
@click.argument("file", type=click.File("rb"))
@click.option("--unverified", is_flag=True, help="Take a game that fails `verify`, to study it.")
@json_option
@target_options
def import_(file: IO[bytes], unverified: bool, as_json: bool, target: Target) -> None:
    """Load an exported game under its own id: whole or not at all, and never over another.

    Its players' links work on this host. If an import is interrupted, run it again.
    The host may be stopped, and - is standard input.

    It refuses a damaged file, a public record, a game that fails `verify`, and an id in the host's
    log or archive. It warns if the host lacks the game's deck: add the same pictures and captions.

    Example: dixit-host import game.jsonl
    """
    history = read_file(file)
    if history.seed_hash is not None:
        raise SetupError("This is a public record, which has no keys. Import an export instead.")
    if history.damage:
        raise SetupError(f"{history.damage} Nothing was imported.")
    if not unverified and (fault := verify(history.game, history.commits)):
        raise SetupError(f"{fault} Nothing was imported; --unverified takes it as it is.")
    game = history.state()
    has_deck = run(_store(target, history))
    if as_json:
        missing = None if has_deck else game.deck
        print_json(
            {
                "game": game.id,
                "events": history.latest,
                "state": state_of(game),
                "missing_deck": missing,
            }
        )
    else:
        click.echo(f"Imported game {game.id}: {history.latest} events, {state_of(game)}.")
    if not has_deck:
        click.echo(
            plain(f"This host lacks its deck, “{game.deck.name}” ({game.deck.id}). ")
            + "Until `dixit-host deck add` brings the same pictures and captions, "
            "the game has no pictures and cannot be started.",
            err=True,
        )


async def _store(target: Target, history: History) -> bool:
    async with reach(target, create=True) as nc:
        has_deck = await deck_of(history, nc) is not None
        await copy.store(nc, history)
        return has_deck

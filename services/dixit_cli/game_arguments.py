"""What commands share: naming a game or a file, and printing JSON."""

import sys
from pathlib import Path
from typing import IO

import click
from msgspec import json
from nats.aio.client import Client as Nats
from rich.console import Console

from dixit_bus.errors import SetupError
from dixit_cli.options import Target
from dixit_cli.supervisor.stored_data import reach
from dixit_deck.library.packing import built_ins
from dixit_deck.library.store import Library
from dixit_operator.inspect import game_file, history
from dixit_operator.inspect.history import History
from dixit_schemas.decks import Deck
from dixit_schemas.ids import GameId, read_game_id

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
url_option = click.option(
    "--url", metavar="URL", help="The gateway's address, for links; by default the running host's."
)
secrets_option = click.option(
    "--secrets",
    is_flag=True,
    help="Show hands, cards and votes of a running game or a fork, and command ids.",
)


def game_id(typed: str) -> GameId:
    """For click's `type`."""
    game = read_game_id(typed)
    if game is None:
        raise ValueError("a game's id has 12 letters and digits; `dixit-host games` lists them")
    return game


def console() -> Console:
    """Into a pipe, lines stay whole, for grep."""
    return Console(highlight=False, width=None if sys.stdout.isatty() else 10_000)


def print_json(value: object) -> None:
    click.echo(json.encode(value))


def site(target: Target, url: str | None) -> str:
    """What goes before a link's path: nothing, if the gateway's address is not known."""
    host = target.folder.running()
    return (url or (host.url if host and host.server == target.find() else "")).rstrip("/")


def private_link(site: str, game: GameId, token: str) -> str:
    return f"{site}/g/{game}#token={token}"


async def stored_game(nc: Nats, game: GameId) -> History:
    found = await history.load(nc, game)
    if found is None:
        raise SetupError(f"This host has no game {game}. `dixit-host games` lists those it has.")
    return found


async def deck_of(game: History, nc: Nats | None) -> Deck | None:
    """The game's deck, if it is a built-in one or the host has it."""
    state, packs = game.readable_state(), built_ins()
    if state is None:
        return None
    for pack in packs:
        if state.deck.id == pack.deck.info.id:
            return pack.deck
    return await Library(nc, packs).find(state.deck.id) if nc else None


def read_file(file: IO[bytes]) -> History:
    return game_file.read(file.read(game_file.MOST_BYTES + 1))


def stored_id(source: str) -> GameId | None:
    return None if Path(source).is_file() else read_game_id(source)


async def game_or_file(target: Target, source: str) -> tuple[History, Deck | None]:
    """A file needs no host."""
    if game := stored_id(source):
        async with reach(target) as nc:
            found = await stored_game(nc, game)
            return found, await deck_of(found, nc)
    try:
        with click.open_file(source, "rb") as file:
            found = read_file(file)
    except OSError as error:
        problem = f"{source} is no game's id, and cannot be read as a file ({error.strerror})."
        raise SetupError(problem) from error
    return found, await deck_of(found, None)

"""dixit-host play"""

import getpass
import shlex
from functools import partial
from urllib.parse import urlsplit

import click
from msgspec.structs import replace
from rich.console import Console

from dixit_adapters.errors import MistakeError
from dixit_adapters.plain_text import plain
from dixit_adapters.terminal.keyboard import keyboard
from dixit_adapters.terminal.saved_seats import SavedSeat, Seats
from dixit_adapters.terminal.screen import Screen
from dixit_adapters.terminal.session import Sitting
from dixit_cli.options import Target, target_options
from dixit_cli.running import run, run_until_stopped
from dixit_cli.table_options import Host, address, host_at, remote_options, table_options
from dixit_client import new_token
from dixit_client.kit import Gallery
from dixit_schemas.commands import AddBot, CreateGame
from dixit_schemas.ids import GameId, read_game_id


@click.command()
@click.argument("game", required=False, metavar="[GAME_OR_LINK]")
@click.option("--name", help="Your name at the table.")
@click.option("--new", is_flag=True, help="Open a new table, even if your last game is not over.")
@click.option("--watch", is_flag=True, help="Follow a game without taking a seat.")
@click.option("--bots", type=click.IntRange(0, 11), default=0, help="Seat bots at a new table.")
@table_options
@remote_options
@target_options
def play(
    game: str | None,
    name: str | None,
    new: bool,
    watch: bool,
    bots: int,
    table: CreateGame,
    url: str | None,
    credentials: str | None,
    target: Target,
) -> None:
    """Play in this terminal: join a game, go back to your last one, or open a table.

    Example: dixit-host play --bots 3
    """
    new = bool(new or bots or table.rules or table.deck)
    if game and new:
        raise click.UsageError("Rules, decks and bots are for a new table. Leave out the game.")
    if watch and not game:
        raise click.UsageError("Name the game to watch.")
    if game:
        game, linked = _invitation(game)
        if linked and linked != url:
            # Credentials are for the host that they came from, never for one that a link names.
            url, credentials = linked, None

    seats = Seats(target.folder.path / "seats", url)
    # One person who closes their terminal is no outage.
    connect = partial(host_at, target, url, credentials, "terminal", awaited=False)

    async def earlier_seat() -> SavedSeat | None:
        async with connect() as host:
            if game is None:
                return None if new else await seats.unfinished(host.client, name)
            await host.client.view(game)
            if watch:
                return SavedSeat(game, name or "Guest", new_token(), url)
            kept = seats.kept(game, name)
            return kept[0] if len(kept) == 1 else None

    async def sit_down(seat: SavedSeat | None, name: str) -> None:
        async with connect() as host:
            if seat is None:
                seat = (
                    seats.at(game, name) if game else await seats.create(host.client, table, name)
                )
            if not watch and (only_watching := await seats.sit(host.client, seat)):
                click.echo(plain(only_watching))
            for _ in range(bots):
                await host.client.send(seat.game, AddBot(), seat.token)
            while rematch := await _stay(host, seat):
                seat = replace(seat, game=rematch)
                if not watch:
                    await seats.sit(host.client, seat)

    # The name is asked for between the two, because a running loop would swallow Ctrl-C.
    earlier = run(earlier_seat())
    run_until_stopped(sit_down(earlier, earlier.name if earlier else name or _ask_name()))


async def _stay(host: Host, seat: SavedSeat) -> GameId | None:
    """Returns the rematch, if the player goes on to one."""
    view = await host.client.view(seat.game, seat.token)
    gallery = await Gallery.of(host.client, host.url, view.deck)
    command = f"dixit-host play {seat.game}" + (f" --url {seat.url}" if seat.url else "")
    you = next((player.name for player in view.players if player.id == view.you), "watching")
    with keyboard() as keys:
        screen = Screen(Console(highlight=False), gallery)
        screen.say(f"Game {seat.game}. You are {you}. Type /help for help.", "bold")
        if view.phase == "lobby" or view.rules.late_join:
            screen.say_whole(f"Others join at {host.url}/g/{seat.game}")
            screen.say_whole(f"or with: {command} --name NAME")
        sitting = Sitting(host.client, seat, screen, view)
        try:
            return await sitting.run(keys)
        finally:
            if sitting.has_seat_waiting:
                screen.say_whole(f"To come back: {command} --name {shlex.quote(seat.name)}")


def _invitation(typed: str) -> tuple[GameId, str | None]:
    """The game, and its host if a link names one."""
    try:
        link = urlsplit(typed)
        url = address(f"{link.scheme}://{link.netloc}") if link.netloc else None
        if game := read_game_id(link.path.rstrip("/").rpartition("/")[2]):
            return game, url
    except ValueError:
        pass
    raise MistakeError(f"“{typed}” is neither a game's id nor an invitation link.")


def _ask_name() -> str:
    return str(click.prompt("Your name", default=getpass.getuser().capitalize()))

"""dixit-host play"""

import getpass
import shlex
from urllib.parse import urlsplit

import click
from msgspec.structs import replace
from rich.console import Console

from dixit_cli.adapters.cards import Gallery
from dixit_cli.adapters.errors import MistakeError
from dixit_cli.adapters.play.keyboard import keyboard
from dixit_cli.adapters.play.screen import Screen
from dixit_cli.adapters.play.seats import Seat, Seats
from dixit_cli.adapters.play.sitting import Sitting
from dixit_cli.joining import Host, address, host_at, remote_options, table_options
from dixit_cli.options import Target, target_options
from dixit_cli.running import run_until_stopped
from dixit_cli.terminal import plain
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

    async def find_seat(host: Host, seats: Seats) -> Seat:
        if game:
            await host.client.view(game)
            kept = [] if watch else seats.kept(game, name)
            return kept[0] if kept else seats.new(game, name or _ask_name())
        if not new and (seat := await seats.unfinished(name)):
            return seat
        return await seats.create(table, name or _ask_name())

    async def whole() -> None:
        async with host_at(target, url, credentials, "terminal") as host:
            seats = Seats(target.folder.path / "seats", host.client, url)
            seat = await find_seat(host, seats)
            if not watch and (only_watching := await seats.sit(seat)):
                click.echo(plain(only_watching))
            for _ in range(bots):
                await host.client.send(seat.game, AddBot(), seat.token)
            await _stay(host, seats, seat, watch)

    run_until_stopped(whole())


async def _stay(host: Host, seats: Seats, seat: Seat, watch: bool) -> None:
    """At this table, and then at each rematch."""
    while True:
        view = await host.client.view(seat.game, seat.token)
        gallery = await Gallery.of(host.client, host.url, view.deck)
        where = f" --url {seats.url}" if seats.url else ""
        you = next((player.name for player in view.players if player.id == view.you), None)
        try:
            with keyboard() as keys:
                screen = Screen(Console(highlight=False), gallery)
                screen.say(f"Game {seat.game}. You are {you or 'watching'}. Type /help.", "bold")
                if view.phase == "lobby":
                    screen.say(f"Others join at {host.url}/g/{seat.game}")
                    screen.say(f"or with: dixit-host play {seat.game}{where} --name NAME")
                rematch = await Sitting(host.client, seat, screen, view).run(keys)
        finally:
            if you:
                name = plain(shlex.quote(seat.name))
                click.echo(f"\nTo come back: dixit-host play {seat.game}{where} --name {name}")
        if rematch is None:
            return
        seat = replace(seat, game=rematch)
        if not watch:
            await seats.sit(seat)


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

"""What the subcommands share: reaching the service, and reading and writing files."""

import functools
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast
from urllib.parse import urlsplit

import click
from msgspec import ValidationError, convert, json, to_builtins

from dixit_adapters.plain_text import plain
from dixit_bus.connection import Connection
from dixit_bus.jetstream.server import connected
from dixit_cli.confirming import confirm
from dixit_cli.options import Callback, Target, target_options
from dixit_cli.output.amounts import read_seconds
from dixit_cli.running import run
from dixit_cli.table_options import address
from dixit_client import Client, Tournaments
from dixit_gateway.addresses import is_loopback
from dixit_operator.whole_file import whole_file
from dixit_schemas import tournament_commands as c
from dixit_schemas.ids import read_game_id
from dixit_schemas.subjects import OPERATOR
from dixit_schemas.tournament_views import TournamentView
from dixit_tournament.errors import TournamentError
from dixit_tournament.files.exchange import entrants_in
from dixit_tournament.files.roster import MAX_ROSTER_BYTES
from dixit_tournament.files.spreadsheet import MEDIA_TYPES, Format

# Where a host on the operator's own NATS is served, unless it was told otherwise.
_USUAL_GATEWAY = "http://127.0.0.1:8000"
_BOUNDS = {
    r"Expected `str` of length <= (\d+)": r"can have at most \1 characters",
    r"Expected `\w+` <=": "can be at most",
    r"Expected `\w+` >=": "must be at least",
}


class AskFirst(Exception):
    """Says what would be lost. If the person agrees, the subcommand is run again with `yes`."""


@dataclass(frozen=True)
class Session:
    """One run of a subcommand. The command line is the operator's, so it needs no token."""

    service: Tournaments
    target: Target
    as_json: bool
    nc: Connection

    def url(self, given: str | None) -> str:
        running = self.target.folder.running()
        url = given or (running.url if running else _USUAL_GATEWAY)
        if not given and is_loopback(urlsplit(url).hostname or ""):
            cure = "start the host with `dixit-host up --host`, or name its address with --url"
            click.echo(f"Links to {url} work only on this machine. For others, {cure}.", err=True)
        return url

    def show(self, document: object, *lines: str) -> None:
        click.echo(json.encode(document) if self.as_json else "\n".join(map(plain, lines)))

    async def view(self, id: str) -> TournamentView:
        return await self.service.read(id, TournamentView)

    async def do(self, id: str, command: c.TournamentCommand, done: str) -> None:
        self.show(await self.service.send(id, checked(command)), done)


def subcommand(work: Callable[..., Awaitable[None]]) -> click.Command:
    """Adds --json and the host's options, and passes a `Session` first."""

    @functools.wraps(work)
    def callback(target: Target, as_json: bool, **rest: Any) -> None:
        async def connect() -> None:
            async with connected(target.server()) as nc:
                service = Client.on(nc, OPERATOR, patience=15).tournaments
                await work(Session(service, target, as_json, nc), **rest)

        try:
            run(connect())
        except AskFirst as loss:
            # A connection that waits on a person would be dropped by the server.
            confirm(str(loss))
            callback(target, as_json, **rest | {"yes": True})
        except TournamentError as error:
            raise click.ClickException(plain(str(error))) from error

    own = callback.__dict__.pop("__click_params__", [])
    whole = json_option(target_options(callback))
    # Help lists options from the last added, and the command's own should come first.
    whole.__dict__["__click_params__"] += own
    return click.command(work.__name__.rstrip("_").replace("_", "-"))(whole)


def checked(message: Any) -> Any:
    """Refuses here, in the words of the options, what the service could not even decode."""
    try:
        return convert(to_builtins(message), type(message))
    except ValidationError as error:
        cause, _, field = str(error).partition(" - at ")
        name = field.strip("`").rpartition(".")[2].replace("_", " ")
        for technical, words in _BOUNDS.items():
            cause = re.sub(technical, words, cause)
        raise click.UsageError(f"The {name} {cause.replace('`', '')}.") from error


def _id(text: str) -> str:
    if id := read_game_id(text):
        return id
    raise ValueError("an id has 12 letters and digits; `dixit-host tournament list` shows them")


def duration(text: str) -> int:
    """0 stands for off."""
    return 0 if text.lower() in ("off", "0", "0s") else read_seconds(text)


def read_entrants(roster: BinaryIO) -> dict[int, c.NewEntrant]:
    return entrants_in(roster.read(MAX_ROSTER_BYTES + 1))


def format_of(file: Path) -> Format:
    if (suffix := file.suffix.lower()[1:]) not in MEDIA_TYPES:
        raise click.UsageError("The file's name must end in .csv, .xlsx or .json.")
    return cast(Format, suffix)


def save(file: Path, content: bytes, force: bool, private: bool = False) -> None:
    if file.exists() and not force:
        raise click.ClickException(f"{file} exists. Choose another name, or add --force.")
    with whole_file(file.resolve(), private) as draft:
        draft.file.write(content)


force_option: Callable[[Callback], Callback] = click.option(
    "--force", is_flag=True, help="Replace FILE if it exists."
)
tournament_argument: Callable[[Callback], Callback] = click.argument("id", type=_id)
json_option: Callable[[Callback], Callback] = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON."
)
url_option: Callable[[Callback], Callback] = click.option(
    "--url",
    type=address,
    envvar="DIXIT_URL",
    show_envvar=True,
    metavar="URL",
    help="What links begin with; by default the host's address.",
)

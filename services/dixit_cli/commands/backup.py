"""dixit-host backup"""

import signal
import threading
from pathlib import Path

import click
from msgspec.structs import asdict
from rich.filesize import decimal

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_cli.folder_files import files_in
from dixit_cli.game_arguments import json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.backup.create import back_up
from dixit_operator.backup.file import Census, Contents, Record
from dixit_operator.backup.rotation import Rotation

# The name of the record that holds the embedded server's port, which adapters connect to.
NATS_PORT = "nats-port"


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--keep",
    type=click.IntRange(1),
    metavar="N",
    help="FILE is a folder: add a dated backup to it, and keep this host's latest N there.",
)
@click.option("--force", is_flag=True, help="Replace FILE, once the new backup is whole.")
@json_option
@target_options
def backup(file: Path, keep: int | None, force: bool, as_json: bool, target: Target) -> None:
    """Copy games, tournaments, clubs, decks, settings, chat and seats into one file.

    The host may be running. The file holds every hand and seed, so keep it private.
    It is read back, and appears whole or not at all. If a backup is killed, the next one into
    that folder removes its hidden draft.

    If anything cannot be read, it is named, FILE is left alone, and the exit code is 1.
    The rest goes into FILE.incomplete, which can be restored.

    Example: dixit-host backup friday.dixit.gz
    """
    if keep:
        if not file.is_dir():
            raise click.UsageError(f"With --keep, {file} must be a folder that exists.")
    elif str(file) == "-" or (file.exists() and not file.is_file()):
        raise click.UsageError("A backup goes into an ordinary file. For a folder, add --keep.")
    elif file.exists() and not force:
        raise click.ClickException(f"{file} exists. Choose another name, or add --force.")
    if threading.current_thread() is threading.main_thread():
        # Like Ctrl-C, so that the unfinished file is removed.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    written, census = run(_backup(target, file, keep))
    contents, size = census.contents, written.stat().st_size
    if as_json:
        about = {"file": str(written), "bytes": size, "lacks": census.lacks}
        print_json(about | asdict(contents))
    elif not census.lacks:
        click.echo(f"Backed up {in_words(contents)} to {written} ({decimal(size)}).")
    if census.lacks:
        raise click.ClickException(
            f"The host's store is damaged. {what_it_lacks(census)}\n"
            f"All the rest is in {written}, which can be restored."
        )


def what_it_lacks(census: Census) -> str:
    return "\n  ".join(["This backup lacks:", *map(plain, census.lacks)])


def in_words(contents: Contents) -> str:
    games, decks = counted(contents.games, "game"), counted(contents.decks, "deck")
    clubs = f", {counted(contents.clubs, 'club')}" if contents.clubs else ""
    return f"{games}, {counted(contents.tournaments, 'tournament')}{clubs} and {decks}"


async def _backup(target: Target, file: Path, keep: int | None) -> tuple[Path, Census]:
    async with reach(target) as nc:
        files = list(files_in(target.folder))
        if target.given is None and nc.connected_url:
            files.append(Record("file", NATS_PORT, str(nc.connected_url.port).encode()))
        if keep is None:
            return await back_up(nc, file, files)
        rotation = await Rotation.of(nc, file)
        written, census = await back_up(nc, rotation.path_for(now()), files)
        rotation.thin_out(written, keep)
        return written, census

"""dixit-host backup"""

from pathlib import Path

import click
from msgspec import json
from msgspec.structs import asdict
from rich.filesize import decimal

from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.backup.create import back_up
from dixit_operator.backup.file import Contents


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE, once the new backup is whole.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@target_options
def backup(file: Path, force: bool, as_json: bool, target: Target) -> None:
    """Copy games, tournaments, decks, settings and chat into one file.

    The host may be running. The file holds every hand and seed, so keep it private.

    Example: dixit-host backup friday.dixit.gz
    """
    if str(file) == "-" or (file.exists() and not file.is_file()):
        raise click.UsageError("A backup goes into an ordinary file.")
    if file.exists() and not force:
        raise click.ClickException(f"{file} exists. Choose another name, or add --force.")
    contents = run(_backup(target, file))
    size = file.stat().st_size
    if as_json:
        click.echo(json.encode({"file": str(file), "bytes": size} | asdict(contents)))
    else:
        click.echo(f"Backed up {in_words(contents)} to {file} ({decimal(size)}).")


def in_words(contents: Contents) -> str:
    games, decks = counted(contents.games, "game"), counted(contents.decks, "deck")
    return f"{games}, {counted(contents.tournaments, 'tournament')} and {decks}"


async def _backup(target: Target, file: Path) -> Contents:
    async with reach(target) as nc:
        return await back_up(nc, file)

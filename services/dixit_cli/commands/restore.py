"""dixit-host restore"""

from contextlib import suppress
from pathlib import Path
from typing import IO

import click
from msgspec.structs import asdict

from dixit_bus.errors import SetupError
from dixit_cli.commands.backup import NATS_PORT, in_words, what_it_lacks
from dixit_cli.commands.rebuild import name_troubled_games
from dixit_cli.commands.token import rotate_token
from dixit_cli.folder_files import put_back
from dixit_cli.game_arguments import json_option, print_json
from dixit_cli.options import RESTORING, Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.adapter_register import Register
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.backup.restore import Checked, begin, check_file, fill, finish
from dixit_operator.maintenance.rebuild import Rebuilt


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Only check that the file is whole. Needs no host.")
@json_option
@target_options
def restore(file: Path, check: bool, as_json: bool, target: Target) -> None:
    """Fill an empty, stopped host from a backup.

    The whole file is checked first. If restoring is interrupted, run it again.
    The operator's token is made anew.

    Example: dixit-host restore friday.dixit.gz --data /srv/dixit
    """
    if not file.is_file():
        raise click.UsageError("A backup is read twice, so it must be an ordinary file.")
    with file.open("rb") as opened:
        checked = check_file(opened)
        rebuilt, adapters = (Rebuilt(), []) if check else run(_restore(target, opened, checked))
    census, made = checked.census, checked.header.made
    if as_json:
        about = {"made": made, "restored": not check, "lacks": census.lacks}
        found = {} if check else {"unreadable": rebuilt.unreadable, "adapters": adapters}
        print_json(about | asdict(census.contents) | found)
    else:
        done = "Restored" if not check else "It holds" if census.lacks else "The backup is whole:"
        click.echo(f"{done} {in_words(census.contents)}, as of {made:%Y-%m-%d %H:%M} UTC.")
        if census.lacks:
            click.echo(what_it_lacks(census))
        name_troubled_games(rebuilt)
        if not check:
            click.echo("The operator's token is new: `dixit-host token` prints it.")
        if adapters:
            click.echo(
                f"These adapters' credentials work again: {', '.join(adapters)}. "
                "If one was revoked since, run `dixit-host adapter revoke NAME`."
            )
    if check and census.lacks:
        raise click.exceptions.Exit(1)


async def _restore(target: Target, file: IO[bytes], checked: Checked) -> tuple[Rebuilt, list[str]]:
    """Also returns the adapters that have credentials."""
    if target.given is None and (host := target.folder.running()):
        raise click.ClickException(
            f"The host at {host.url} is running on this folder. "
            "Restore into an empty folder, with --data. Nothing was changed."
        )
    folder, files = target.folder, checked.census.files
    async with reach(target, create=True, restoring=True) as nc:
        await begin(nc, checked)
        note = folder.write(RESTORING, b"")
        rebuilt = await fill(nc, file, checked, target.replicas)
        for record in files:
            put_back(folder, record)
        # The backup's token may have been replaced since, for having leaked.
        await rotate_token(target, nc)
        adapters = [each.name for each in await Register(nc).all() if not each.revoked]
        note.unlink()
        await finish(nc, checked)
    for record in files:
        if record.name == NATS_PORT and target.given is None:
            # If another program has that port, the folder keeps the one that it was given.
            with suppress(SetupError, ValueError, OverflowError):
                embedded.settle(folder, int(record.data))
    return rebuilt, adapters

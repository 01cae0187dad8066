"""dixit-host restore"""

from pathlib import Path
from typing import IO

import click
from msgspec import json
from msgspec.structs import asdict

from dixit_cli.commands.backup import in_words
from dixit_cli.commands.rebuild import name_troubled_games
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.backup import restore as restoring
from dixit_operator.maintenance.rebuild import Rebuilt


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Only check that the file is whole. Needs no host.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@target_options
def restore(file: Path, check: bool, as_json: bool, target: Target) -> None:
    """Fill an empty, stopped host from a backup.

    The whole file is checked first. If restoring is interrupted, run it again.

    Example: dixit-host restore friday.dixit.gz --data /srv/dixit
    """
    if not file.is_file():
        raise click.UsageError("A backup is read twice, so it must be an ordinary file.")
    with file.open("rb") as opened:
        checked = restoring.check(opened)
        rebuilt = Rebuilt() if check else run(_restore(target, opened, checked))
    contents, made = checked.census.contents, checked.header.made
    if as_json:
        found = {} if check else {"unreadable": rebuilt.unreadable}
        click.echo(json.encode({"made": made, "restored": not check} | asdict(contents) | found))
        return
    done = "The backup is whole:" if check else "Restored"
    click.echo(f"{done} {in_words(contents)}, as of {made:%Y-%m-%d %H:%M} UTC.")
    name_troubled_games(rebuilt)


async def _restore(target: Target, file: IO[bytes], checked: restoring.Checked) -> Rebuilt:
    if target.given is None and (host := target.folder.running()):
        raise click.ClickException(
            f"The host at {host.url} is running on this folder. "
            "Restore into an empty folder, with --data. Nothing was changed."
        )
    async with reach(target, create=True) as nc:
        replicas = target.given.replicas if target.given else 1
        return await restoring.restore(nc, file, checked, replicas)

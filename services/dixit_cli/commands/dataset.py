"""dixit-host dataset"""

from datetime import tzinfo
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

import click

from dixit_bus.errors import SetupError
from dixit_cli.game_arguments import json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.running import run
from dixit_cli.searching import ask, search_options
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.analysis.dataset import Format, files_in, write
from dixit_operator.search.queries import Wanted


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--format", type=click.Choice(get_args(Format)), default="csv", show_default=True)
@click.option("--force", is_flag=True, help="Replace files that are there.")
@search_options
@json_option
@target_options
def dataset(
    folder: Path,
    format: Format,
    force: bool,
    wanted: Wanted,
    zone: tzinfo | None,
    as_json: bool,
    target: Target,
) -> None:
    """Export games, players, rounds, votes and timings as tables.

    They hold names and clues, but no hand, seed or round that has not been scored. The host may be
    stopped.

    Example: dixit-host dataset spring --format parquet --newer-than 90d
    """
    if format == "parquet" and not find_spec("pyarrow"):
        raise SetupError("Parquet needs pyarrow: install dixit-host[parquet].")
    files = files_in(folder, format)
    for file in files.values():
        if file.exists() and not force:
            raise SetupError(f"{file} exists. Choose another folder, or add --force.")
    counts = run(_write(target, wanted, folder, format))
    if as_json:
        print_json({name: {"file": str(files[name]), "rows": counts[name]} for name in files})
    else:
        click.echo("\n".join(f"{files[name]}: {counted(counts[name], 'row')}" for name in files))


async def _write(target: Target, wanted: Wanted, folder: Path, format: Format) -> dict[str, int]:
    async with reach(target) as nc:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(f"Cannot make {folder} ({error.strerror}).") from error
        return await ask(nc, target, partial(write, wanted=wanted, folder=folder, format=format))

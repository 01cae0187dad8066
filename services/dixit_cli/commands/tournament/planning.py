"""Planning with no server."""

from typing import BinaryIO, cast

import click
import msgspec

from dixit_adapters.plain_text import plain
from dixit_cli.commands.tournament.needs import unmet_text
from dixit_rules.presets import SOLO_PRESETS, presets_for
from dixit_schemas.languages import LANGUAGES
from dixit_schemas.names import name_key
from dixit_schemas.rules import Preset
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.errors import TournamentError
from dixit_tournament.files.needs import needs_in
from dixit_tournament.files.printout import printout
from dixit_tournament.files.roster import MAX_ROSTER_BYTES, read_roster
from dixit_tournament.rules.room import filled_in, plan_rounds
from dixit_tournament.seating.needs import unmet_in
from dixit_tournament.seating.tables import TableSizes, usual_size


@click.command()
@click.argument("roster", type=click.File("rb"))
@click.option("--table-size", type=int, help="Preferred players at a table: 5, or 6 in party.")
@click.option("--rounds", default=3, show_default=True, help="How many games everyone plays.")
@click.option("--seed", default="0", show_default=True, help="The same seed gives the same plan.")
@click.option(
    "--preset",
    type=click.Choice(SOLO_PRESETS, case_sensitive=False),
    default="classic",
    show_default=True,
    help="The rules.",
)
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    default="en",
    show_default=True,
    help="Of the sheet.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a sheet.")
def plan(
    roster: BinaryIO,
    table_size: int | None,
    rounds: int,
    seed: str,
    preset: str,
    language: str,
    as_json: bool,
) -> None:
    """Seat a roster so that few people meet twice.

    ROSTER is a CSV file or a workbook with a "name" column, or - for standard input.
    Its columns "Apart" and "Fixed table" are heeded. No server is needed.

    Example: dixit-host tournament plan roster.csv --rounds 4 > plan.txt
    """
    table_size = usual_size(preset) if table_size is None else table_size
    try:
        sizes = TableSizes.of_preset(preset, table_size)
    except TournamentError as error:
        fitting = presets_for(table_size)
        hint = f" Use --preset {fitting[0]} for tables of {table_size}." if fitting else ""
        raise click.ClickException(f"{error}{hint}") from error
    try:
        data = roster.read(MAX_ROSTER_BYTES + 1)
        listed = read_roster(data)
        # By key, so that a roster saved again with other spacing or encoding keeps its plan.
        names = {name_key(entry.name): entry.name for entry in listed.entries}
        setup = Setup(rounds=rounds, table_size=table_size, preset=cast(Preset, preset), seed=seed)
        field = {
            x: filled_in(needs, setup) for x, needs in zip(names, needs_in(listed), strict=True)
        }
        planned = plan_rounds(setup, sizes, field)
    except TournamentError as error:
        raise click.ClickException(str(error)) from error
    seated = [round.renamed(names) for round, _ in planned]
    click.echo(
        msgspec.json.encode({"rounds": seated})
        if as_json
        else printout(seated, preset, seed, language)
    )
    for number, (round, boxes) in enumerate(planned, 1):
        for unmet in unmet_in(round, boxes, field, names):
            click.echo(plain(f"Round {number}: {unmet_text(unmet)}"), err=True)

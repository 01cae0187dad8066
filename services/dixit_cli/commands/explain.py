"""dixit-host explain"""

import click

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_cli.commands.serve import SERVICES
from dixit_cli.game_arguments import deck_of, game_id, json_option, print_json, stored_game
from dixit_cli.options import Target, target_options
from dixit_cli.output.timeline import when
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.inspect import diagnosis
from dixit_operator.inspect.timeline import span
from dixit_operator.monitoring.instances import ask_instances
from dixit_schemas.ids import GameId


@click.command()
@click.argument("game", type=game_id)
@json_option
@target_options
def explain(game: GameId, as_json: bool, target: Target) -> None:
    """Say who or which service a game is waiting for, since when, and whether it is alive.

    The exit code is 1 if the game is stuck: held up by the host, not by its players.

    Example: dixit-host explain K7M2Q9XW4TBD
    """
    found = run(_explain(target, game))
    if as_json:
        print_json(found)
    else:
        _show(found)
    if found.stuck:
        raise SystemExit(1)


async def _explain(target: Target, game: GameId) -> diagnosis.Explanation:
    async with reach(target) as nc:
        # Asking can take seconds, and the game must be no older than the answers.
        instances = await ask_instances(nc, SERVICES)
        history = await stored_game(nc, game)
        return diagnosis.explain(history, instances, await deck_of(history, nc) is not None, now())


def _show(found: diagnosis.Explanation) -> None:
    where = f" in round {found.round}" if found.round else ""
    state = "stuck" if found.stuck else {"lobby": "in its lobby"}.get(found.state, found.state)
    verb = "has" if state == "ended" else "is"
    click.secho(f"Game {found.game} {verb} {state}{where}, at event {found.number}.", bold=True)
    click.echo(f"  {plain(found.summary)}")
    if found.since:
        click.echo(
            f"  Since {when(found.since)}, {span((now() - found.since).total_seconds())} ago."
        )
    if found.deadline:
        left = (found.deadline - now()).total_seconds()
        relative = f"in {span(left)}" if left > 0 else f"{span(-left)} ago"
        click.echo(f"  Deadline: {when(found.deadline)}, {relative}.")
    for problem in found.problems:
        click.secho(f"  {plain(problem)}", fg="red")
    if not found.stuck and found.state != "ended":
        click.secho("  Every service that it needs is alive.", fg="green")
    if found.advice:
        click.echo(f"  {found.advice}")

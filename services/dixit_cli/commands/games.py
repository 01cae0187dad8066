"""dixit-host games"""

from contextlib import aclosing
from datetime import datetime, timedelta
from typing import get_args

import click

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.store.index import Index
from dixit_cli.commands.serve import SERVICES
from dixit_cli.game_arguments import deck_of, json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import read_seconds
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.inspect.diagnosis import Explanation, explain
from dixit_operator.inspect.history import History, load
from dixit_operator.inspect.search import Found, Wanted, find
from dixit_operator.inspect.timeline import span
from dixit_operator.monitoring.instances import ask_instances
from dixit_schemas.ids import read_game_id
from dixit_schemas.listing import GameState


def _ago(text: str) -> datetime:
    try:
        return now() - timedelta(seconds=read_seconds(text))
    except ValueError as error:
        raise ValueError("give a length of time, such as 30d, 12h or 90m") from error


@click.command()
@click.option(
    "--state",
    "states",
    type=click.Choice(get_args(GameState), case_sensitive=False),
    multiple=True,
    help="May be repeated.",
)
@click.option("--player", metavar="NAME", help="Any part of a player's name, in any case.")
@click.option("--tournament", metavar="ID", help="Only this tournament's tables.")
@click.option("--newer-than", type=_ago, metavar="TIME", help="Changed within this time, as 2h.")
@click.option("--older-than", type=_ago, metavar="TIME", help="Unchanged for this time, as 30d.")
@click.option("--stuck", is_flag=True, help="Only those that the host holds up, and why.")
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True)
@click.option("--all", "unlimited", is_flag=True, help="No limit.")
@json_option
@target_options
def games(
    states: tuple[str, ...],
    player: str | None,
    tournament: str | None,
    newer_than: datetime | None,
    older_than: datetime | None,
    stuck: bool,
    limit: int,
    unlimited: bool,
    as_json: bool,
    target: Target,
) -> None:
    """List games, those that changed last first. The host may be stopped.

    The time of the last change is exact for a finished or idle game, and may lag for a busy one.
    --stuck reads every unfinished game, and exits with 1 if it finds any.

    Example: dixit-host games --state playing --player ruby --newer-than 2h
    """
    wanted = Wanted(
        states=frozenset(states),
        player=player,
        tournament=tournament and (read_game_id(tournament) or tournament),
        since=newer_than,
        before=older_than,
    )
    if stuck:
        return _show_stuck(run(_stuck(target, wanted)), as_json)
    found = run(_find(target, wanted, None if unlimited else limit))
    if as_json:
        print_json(found)
    elif found.games:
        _show(found)
    else:
        click.echo("No games match.", err=True)
    return None


async def _find(target: Target, wanted: Wanted, limit: int | None) -> Found:
    async with reach(target) as nc:
        return await find(Index(nc), wanted, limit)


async def _stuck(target: Target, wanted: Wanted) -> list[Explanation]:
    async with reach(target) as nc:
        instances = await ask_instances(nc, SERVICES)
        if not any(instances.values()):
            raise SetupError("The host is stopped: no service answers, so every game waits.")
        stuck, has_deck = [], dict[str | None, bool]()
        async with aclosing(Index(nc).scan("live")) as entries:
            games = {entry.game async for _, entry in entries if wanted.matches(entry)}
        for game in sorted(games):
            try:
                history = await load(nc, game)
            except Unreadable as error:
                history = History(game, (), (), str(error))
            if history is None:
                continue
            deck = state.deck.id if (state := history.readable_state()) else None
            if deck not in has_deck:
                has_deck[deck] = await deck_of(history, nc) is not None
            if (found := explain(history, instances, has_deck[deck], now())).stuck:
                stuck.append(found)
        return stuck


def _show_stuck(stuck: list[Explanation], as_json: bool) -> None:
    if as_json:
        print_json({"games": stuck})
    elif stuck:
        click.echo("\n".join(plain(f"{one.game}  {' '.join(one.problems)}") for one in stuck))
    else:
        click.echo("No game is stuck.", err=True)
    if stuck:
        raise SystemExit(1)


def _show(found: Found) -> None:
    # Fixed columns: laying out a table of 100,000 rows would take longer than reading them.
    row, time = "{:<12}  {:<7}  {:>10}  {:<12}  {}".format, now()
    click.secho(row("Game", "State", "Changed", "From", "Players"), dim=True)
    lines = (
        row(
            game.game,
            game.state,
            f"{span((time - game.updated).total_seconds())} ago",
            game.tournament or game.adapter or "",
            ", ".join(game.players),
        )
        for game in found.games
    )
    click.echo("\n".join(map(plain, lines)))
    if found.more:
        click.echo("There are more: narrow the search, or give --limit or --all.", err=True)

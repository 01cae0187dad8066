"""dixit-host games"""

from collections.abc import Iterator
from contextlib import aclosing
from datetime import tzinfo
from functools import partial

import click

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.store.index import Index
from dixit_cli.commands.serve import SERVICES
from dixit_cli.game_arguments import deck_of, json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.searching import ask, search_options
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.inspect.diagnosis import Explanation, explain
from dixit_operator.inspect.history import History, load
from dixit_operator.inspect.timeline import span
from dixit_operator.monitoring.instances import ask_instances
from dixit_operator.search.clock_times import local
from dixit_operator.search.queries import Found, Wanted, find, ids

_CLUES_SHOWN = 3


@click.command()
@search_options
@click.option("--stuck", is_flag=True, help="Only those that the host holds up, and why.")
@click.option("--limit", type=click.IntRange(1, 10**9), default=50, show_default=True)
@click.option("--all", "unlimited", is_flag=True, help="No limit.")
@json_option
@target_options
def games(
    wanted: Wanted,
    zone: tzinfo | None,
    stuck: bool,
    limit: int,
    unlimited: bool,
    as_json: bool,
    target: Target,
) -> None:
    """Search all games, and list those that changed last first.

    Letter case and accents do not count. The host may be stopped. --stuck reads every unfinished
    game, and exits with 1 if it finds any.

    Example: dixit-host games --player ruby --around "21:00 last night"
    """
    if stuck:
        return _show_stuck(run(_stuck(target, wanted)), as_json)
    found = run(_find(target, wanted, None if unlimited else limit))
    if as_json:
        print_json(found)
    elif found.games:
        _show(found, zone)
    else:
        click.echo("No games match.", err=True)
    return None


async def _find(target: Target, wanted: Wanted, limit: int | None) -> Found:
    async with reach(target) as nc:
        return await ask(nc, target, partial(find, wanted=wanted, limit=limit))


async def _stuck(target: Target, wanted: Wanted) -> list[Explanation]:
    async with reach(target) as nc:
        instances = await ask_instances(nc, SERVICES)
        if not any(instances.values()):
            raise SetupError("The host is stopped: no service answers, so every game waits.")
        stuck, has_deck = [], dict[str | None, bool]()
        async with aclosing(Index(nc).scan("live")) as entries:
            games = {entry.game async for _, entry in entries}
        if wanted != Wanted():
            games &= await ask(nc, target, partial(ids, wanted=wanted))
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


def _show(found: Found, zone: tzinfo | None) -> None:
    # Fixed columns: laying out a table of 100,000 rows would take longer than reading them.
    row, time = "{:<12}  {:<7}  {:>10}  {:<16}  {:<12}  {}".format, now()

    def lines() -> Iterator[str]:
        for game in found.games:
            age = f"{span(time.timestamp() - game.updated.timestamp())} ago"
            created = f"{local(game.created, zone):%Y-%m-%d %H:%M}"
            former = f" (earlier {', '.join(game.former)})" if game.former else ""
            source, players = game.tournament or game.adapter or "", ", ".join(game.players)
            yield row(game.game, game.state, age, created, source, players + former)
            for clue in game.clues[:_CLUES_SHOWN]:
                yield f"{'':14}Round {clue.round}: “{clue.text}”"

    click.secho(row("Game", "State", "Changed", "Created", "From", "Players"), dim=True)
    click.echo("\n".join(map(plain, lines())))
    if found.more:
        click.echo("There are more: narrow the search, or give --limit or --all.", err=True)

"""dixit-host stats"""

from datetime import tzinfo
from functools import partial

import click

from dixit_bus.clock import now
from dixit_cli.game_arguments import console, json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.output.stats import show
from dixit_cli.running import run
from dixit_cli.searching import adapter_option, ask, tournament_option, zone_option
from dixit_cli.supervisor.stored_data import reach
from dixit_deck.library.packing import built_ins
from dixit_deck.library.store import Library
from dixit_operator.analysis.stats import MOST_DAYS, Stats
from dixit_operator.analysis.stats import stats as add_up
from dixit_operator.search.queries import Wanted
from dixit_schemas.ids import CardId


@click.command()
@click.option(
    "--days",
    type=click.IntRange(1, MOST_DAYS),
    default=30,
    show_default=True,
    help="Games created on this many days, up to today.",
)
@adapter_option
@tournament_option
@zone_option
@json_option
@target_options
def stats(
    days: int,
    adapter: str | None,
    tournament: str | None,
    zone: tzinfo | None,
    as_json: bool,
    target: Target,
) -> None:
    """Plot games a day, waits, abandonment, and hard and easy cards.

    The host may be stopped. For questions of your own, see `dixit-host dataset`.

    Example: dixit-host stats --days 90 --adapter discord
    """
    wanted = Wanted(adapter=adapter, tournament=tournament)
    found, captions = run(_read(target, wanted, days, zone, with_captions=not as_json))
    if as_json:
        print_json(found)
    elif found.games:
        show(console(), found, captions)
    else:
        click.echo(f"No games match in {counted(days, 'day')}. Try more --days.", err=True)


async def _read(
    target: Target, wanted: Wanted, days: int, zone: tzinfo | None, with_captions: bool
) -> tuple[Stats, dict[CardId, str]]:
    async with reach(target) as nc:
        question = partial(add_up, wanted=wanted, days=days, now=now(), zone=zone)
        found, captions = await ask(nc, target, question), dict[CardId, str]()
        if with_captions and (decks := {x.deck for x in found.cards.seldom + found.cards.often}):
            library = Library(nc, built_ins())
            for id in decks:
                if deck := await library.content(id):
                    captions |= {card.id: card.caption for card in deck.cards}
        return found, captions

"""dixit-host replay"""

from collections.abc import Container

import click
from rich.text import Text

from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.store.incidents import Incidents, Outage, Refusal
from dixit_cli.game_arguments import (
    console,
    deck_of,
    game_or_file,
    json_option,
    print_json,
    secrets_option,
    stored_game,
    stored_id,
)
from dixit_cli.options import Target, target_options
from dixit_cli.output.timeline import tell_aside, tell_moment, tell_scene
from dixit_cli.running import run
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.inspect.asides import asides
from dixit_operator.inspect.history import History, Step
from dixit_operator.inspect.scenes import EVERYONE, NOBODY, is_open, player_named, scene
from dixit_operator.inspect.timeline import moment
from dixit_schemas.decks import Deck
from dixit_schemas.events import RoundScored
from dixit_schemas.ids import PlayerId


@click.command()
@click.argument("source", metavar="GAME_OR_FILE")
@click.option("--until", type=click.IntRange(1), metavar="N", help="Stop after event N.")
@click.option("--round", type=click.IntRange(1), metavar="R", help="Tell round R, to its score.")
@click.option("--as", "player", metavar="PLAYER", help="Only what this player knew: a name or id.")
@secrets_option
@json_option
@target_options
def replay(
    source: str,
    until: int | None,
    round: int | None,
    player: str | None,
    secrets: bool,
    as_json: bool,
    target: Target,
) -> None:
    """Tell a game event by event, with the service and command behind each, then show its table.

    The last week's refused commands and outages are shown where they happened.

    The host may be stopped. An export or a public record needs none; - is standard input.
    A damaged game is told as far as it can be, and the exit code is 1.

    Example: dixit-host replay K7M2Q9XW4TBD --round 4 --as Ruby
    """
    if until and round:
        raise click.UsageError("Give --until or --round, not both.")
    history, deck, refusals, outages = run(_read(target, source))
    steps, damage = _readable(history)
    told = _chosen(steps, until, round, damage)
    seats = _seats(history, steps[-1], player, secrets)
    moments = [moment(step, seats, command_ids=secrets and not player) for step in told]
    last = scene(told[-1], seats)
    only = player_named(scene(steps[-1], NOBODY).view, player).id if player else None
    between = asides(steps, refusals, outages, only)
    between = [one for one in between if told[0].number <= one.after <= told[-1].number]
    if as_json:
        print_json(
            {
                "game": history.game,
                "events": moments,
                "asides": between,
                "table": last,
                "damage": damage,
            }
        )
    else:
        out, day = console(), None
        for one in moments:
            if day != (day := one.time.date()):
                out.print(Text(f"Game {history.game}, {day} (UTC)", "bold"))
            out.print(tell_moment(one), soft_wrap=True)
            while between and between[0].after == one.number:
                out.print(tell_aside(between.pop(0)), soft_wrap=True)
        captions = {card.id: card.caption for card in deck.cards} if deck else {}
        for part in tell_scene(last, captions, isinstance(told[-1].event, RoundScored)):
            out.print(part)
    if damage:
        raise Unreadable(damage)


async def _read(
    target: Target, source: str
) -> tuple[History, Deck | None, list[Refusal], list[Outage]]:
    if (game := stored_id(source)) is None:
        return *await game_or_file(target, source), [], []
    async with reach(target) as nc:
        history, incidents = await stored_game(nc, game), Incidents(nc)
        deck = await deck_of(history, nc)
        return history, deck, await incidents.refusals(game), await incidents.outages()


def _readable(history: History) -> tuple[list[Step], str | None]:
    steps: list[Step] = []
    try:
        for step in history.steps():
            moment(step, EVERYONE, command_ids=False)
            steps.append(step)
    except Unreadable as error:
        if not steps:
            raise
        return steps, str(error)
    return steps, None


def _chosen(
    steps: list[Step], until: int | None, round: int | None, damage: str | None
) -> list[Step]:
    last = steps[-1]
    if (until or 0) > last.number or (round or 0) > last.game.round:
        reach = f"This game goes as far as event {last.number}, in round {last.game.round}."
        raise SetupError(f"{reach} {damage or ''}".strip())
    if round is None:
        return steps[:until]
    within = [step for step in steps if step.game.round == round]
    scored = (n for n, step in enumerate(within, 1) if isinstance(step.event, RoundScored))
    return within[: next(scored, None)]


def _seats(history: History, last: Step, player: str | None, secrets: bool) -> Container[PlayerId]:
    allowed = secrets or is_open(history)
    if player is None:
        return EVERYONE if allowed else NOBODY
    seat = player_named(scene(last, NOBODY).view, player)
    if not allowed:
        raise SetupError(f"The cards of {seat.name} are still secret. Add --secrets to see them.")
    return {seat.id}

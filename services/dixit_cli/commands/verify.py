"""dixit-host verify"""

import click
from msgspec import Struct, json
from msgspec.structs import replace

from dixit_adapters.plain_text import plain
from dixit_cli.game_arguments import game_or_file, json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_game.rules import public_events
from dixit_operator.verify.check import Fault
from dixit_operator.verify.check import verify as first_fault
from dixit_schemas.ids import GameId


class _Verdict(Struct, frozen=True):
    game: GameId
    verified: bool
    events: int
    seed_hash: str | None
    deck_checked: bool
    fault: Fault | None


@click.command()
@click.argument("source", metavar="GAME_OR_FILE")
@click.option("--seed-hash", metavar="HASH", help="The hash that was shown before the deal.")
@click.option("--secrets", is_flag=True, help="Show the failing event and the expected one.")
@json_option
@target_options
def verify(
    source: str, seed_hash: str | None, secrets: bool, as_json: bool, target: Target
) -> None:
    """Decide a game again: every move, deadline, shuffle, deal and score.

    Names the first event that fails, with exit code 1. The host may be stopped. An export or a
    finished game's public record needs none; - is standard input.

    Example: dixit-host verify dixit-K7M2Q9XW4TBD.jsonl
    """
    history, deck = run(game_or_file(target, source))
    fault = first_fault(
        history.game,
        history.commits,
        seed_hash=seed_hash.strip().lower() if seed_hash else history.seed_hash,
        deck=[card.id for card in deck.cards] if deck else None,
        public=history.seed_hash is not None,
    )
    unfinished = "An import or fork of this game has not finished." if history.half_copied else None
    if (damage := history.damage or unfinished) and not (fault and history.commits):
        fault = Fault(history.latest + 1, None, damage)
    if fault and not secrets:
        fault = replace(fault, found=None, expected=None)
    game = None if fault else history.state()
    hashed = public_events.seed_hash(game) if game else None
    if as_json:
        print_json(_Verdict(history.game, not fault, history.latest, hashed, bool(deck), fault))
    elif fault:
        click.echo(f"Game {history.game} fails. {plain(str(fault))}")
        for label, event in (("Found", fault.found), ("Expected", fault.expected)):
            if event:
                click.echo(f"  {label}: {plain(json.encode(event).decode())}")
    elif game:
        state = "to its end" if game.ending else "so far"
        click.echo(f"Game {history.game} is true {state}: all {history.latest} events follow.")
        click.echo(f"  Every shuffle follows from the seed whose hash is {hashed}.")
        if history.seed_hash and not seed_hash:
            click.echo("  That should be the hash that you were shown before the deal.")
        if not deck:
            click.echo("  Its deck is not here, so the first shuffle was taken to name its cards.")
    if fault:
        raise SystemExit(1)

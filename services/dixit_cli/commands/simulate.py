"""dixit-host simulate"""

import asyncio
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path
from random import Random
from typing import NamedTuple

import click
import msgspec
from msgspec.structs import replace
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table as Columns

from dixit_adapters.narration import tell_end, tell_round
from dixit_bots.choosing import choose
from dixit_bots.followed_game import FollowedGame
from dixit_bots.reading import Reading
from dixit_bots.telling import split_the_table
from dixit_bots.words import Words
from dixit_bus.jetstream.server import connected
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.hosting import hosting
from dixit_client import Client, RefusedError, new_token
from dixit_deck.library.packing import built_in
from dixit_gateway.settings import Settings
from dixit_rules.presets import PRESETS, presets_for
from dixit_schemas import commands as c
from dixit_schemas.endings import ENDINGS
from dixit_schemas.public import RoundScored
from dixit_schemas.rules import RuleChoices
from dixit_schemas.views import View

_ADAPTER = "simulate"
_GAMES_AT_ONCE = 50
_NAMES = "Dan Ruby Chris Kevin Eva Amara Bo Farid Ines Jun Lena Mateo".split()  # noqa: SIM905
_chance = Random()


class _Played(NamedTuple):
    end: View
    moves: int
    split_rounds: int


@click.command()
@click.option("--games", type=click.IntRange(1, 1_000_000), default=1, show_default=True)
@click.option("--players", type=click.IntRange(3, 12), default=5, show_default=True)
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS)),
    help="By default the first of these that seats that many.",
)
@target_options
def simulate(games: int, players: int, preset: str | None, target: Target) -> None:
    """Play whole games through the real bus. A single game is told round by round.

    The players choose as bots do without their model. If no host is running,
    a temporary one is started.

    Example: dixit-host simulate --games 100 --players 6
    """
    rules = msgspec.convert({"preset": preset or presets_for(players)[0]}, RuleChoices)
    run(_simulate(target, games, players, rules))


@asynccontextmanager
async def _client(target: Target, console: Console) -> AsyncIterator[Client]:
    async with AsyncExitStack() as stack:
        server = target.find()
        if server is None:
            console.print("No host is running, so a temporary one is starting.", style="dim")
            folder = Folder(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dixit-"))))
            temporary = hosting(
                Target(folder, None, fsync=False),
                ("game", "deck", "scoring"),
                Settings(rate_limit=False),
            )
            server = (await stack.enter_async_context(temporary)).server
        yield Client.on(await stack.enter_async_context(connected(server)), _ADAPTER)


async def _simulate(target: Target, games: int, players: int, rules: RuleChoices) -> None:
    console = Console(highlight=False)
    async with _client(target, console) as client:
        # The host sends the cards' themes and clues to its own bots alone.
        written = {card.id: card for card in built_in().deck.cards}
        cards = tuple(written.get(card.id, card) for card in (await client.deck()).cards)
        reading = Reading(cards, Words(cards))
        endings, rounds, split, best, moves = Counter[str](), 0, 0, 0, 0
        waiting = iter(range(games))
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        progress = Progress(*columns, console=console, transient=True, disable=games == 1)
        bar = progress.add_task("Playing", total=games)

        async def play_games() -> None:
            nonlocal rounds, split, best, moves
            for _ in waiting:
                end, made, splits = await _play(
                    client, players, rules, reading, console if games == 1 else None
                )
                endings[end.ending or ""] += 1
                rounds, split, moves = rounds + end.round, split + splits, moves + made
                best += max(player.score for player in end.players)
                progress.advance(bar)

        began = time.monotonic()
        with progress:
            await asyncio.gather(*(play_games() for _ in range(min(games, _GAMES_AT_ONCE))))
        seconds = time.monotonic() - began

    summary = Columns(box=None, show_header=False, pad_edge=False)
    summary.add_row("Games finished", f"{games:,} of {players} players, {rules.preset} rules")
    for ending, count in endings.most_common():
        summary.add_row("", f"{count:,} ended when {ENDINGS[ending]}")
    summary.add_row("Rounds a game", f"{rounds / games:.1f}")
    if split:
        share = f"{split / rounds:.0%} of rounds: some found the card, but not all"
        summary.add_row("Good clues", share)
    summary.add_row("Winning score", f"{best / games:.1f}")
    summary.add_row("Moves", f"{moves:,} in {seconds:.1f} s, {moves / seconds:,.0f} a second")
    console.print("", summary)


async def _play(
    client: Client, players: int, rules: RuleChoices, reading: Reading, narrator: Console | None
) -> _Played:
    owner = new_token()
    game = (await client.create(c.CreateGame(rules), owner)).game
    tokens = {}
    try:
        for name in _NAMES[:players]:
            token = new_token()
            tokens[(await client.send(game, c.JoinGame(name), token)).player] = token
        await client.send(game, c.StartGame(), owner)
    except RefusedError:
        await client.send(game, c.AbandonGame(), owner)
        raise

    async def act(token: str, table: FollowedGame) -> int:
        view = await client.view(game, token, at_least=table.view.number)
        chosen = choose(view, reading, table.told, _chance)
        for move in chosen:
            await client.send(game, move, token)
        return len(chosen)

    moves, split, acted = 0, 0, (0, "")
    async with aclosing(client.events(game)) as events:
        table = FollowedGame(await anext(events))
        async for event in events:
            table.hear([event])
            view = table.view
            if isinstance(event, RoundScored):
                split += split_the_table(event.reveal)
                if narrator:
                    captions = {id: card.caption for id, card in reading.cards.items()}
                    # A bot explains with its card's caption, which the round shows already.
                    for part in tell_round(view, replace(event.reveal, explanation=None), captions):
                        narrator.print(part)
            if view.awaited and acted != (view.round, view.phase):
                acted = view.round, view.phase
                # Of two partners who could play, only one may.
                awaited = [player for player in view.players if player.id in view.awaited]
                movers = {p.team or p.id: p.id for p in _chance.sample(awaited, len(awaited))}
                moves += sum(
                    await asyncio.gather(*(act(tokens[p], table) for p in movers.values()))
                )
    if narrator:
        narrator.print(tell_end(table.view))
    return _Played(table.view, moves, split)

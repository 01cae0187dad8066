"""dixit-host simulate"""

import asyncio
import random
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from dixit_bus.server import connected
from dixit_cli.folder import Folder
from dixit_cli.hosting import hosting
from dixit_cli.narration import ENDINGS, tell_end, tell_round
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_client import Client, RefusedError, apply, new_token
from dixit_gateway.settings import Settings
from dixit_schemas import commands as c
from dixit_schemas.decks import Card
from dixit_schemas.ids import CardId
from dixit_schemas.public import RoundScored
from dixit_schemas.rules import RuleChoices
from dixit_schemas.views import View

_ADAPTER = "simulate"
_GAMES_AT_ONCE = 50
_NAMES = "Dan Ruby Chris Kevin Eva Amara Bo Farid Ines Jun Lena Mateo".split()  # noqa: SIM905


@click.command()
@click.option("--games", type=click.IntRange(1, 1_000_000), default=1, show_default=True)
@click.option("--players", type=click.IntRange(3, 12), default=5, show_default=True)
@click.option(
    "--preset",
    type=click.Choice(["classic", "modern", "odyssey"]),
    help="By default the first of these that seats that many.",
)
@target_options
def simulate(games: int, players: int, preset: str | None, target: Target) -> None:
    """Play whole games through the real bus. A single game is told round by round.

    If no host is running, a temporary one is started.

    Example: dixit-host simulate --games 100 --players 6
    """
    fitting = "classic" if 4 <= players <= 6 else "modern" if players <= 8 else "odyssey"
    rules = RuleChoices(preset or fitting)  # type: ignore[arg-type]
    run(_simulate(target, games, players, rules))


@asynccontextmanager
async def _client(target: Target, console: Console) -> AsyncIterator[Client]:
    async with AsyncExitStack() as stack:
        server = target.find()
        if server is None:
            console.print("No host is running, so a temporary one is starting.", style="dim")
            folder = Folder(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dixit-"))))
            temporary = hosting(Target(folder, None), ("game", "deck", "scoring"), Settings())
            server = (await stack.enter_async_context(temporary)).server
        yield Client.on(await stack.enter_async_context(connected(server)), _ADAPTER)


async def _simulate(target: Target, games: int, players: int, rules: RuleChoices) -> None:
    console = Console(highlight=False)
    async with _client(target, console) as client:
        cards = {card.id: card for card in (await client.deck()).cards}
        endings, rounds, best, moves = Counter[str](), 0, 0, 0
        waiting = iter(range(games))
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        progress = Progress(*columns, console=console, transient=True, disable=games == 1)
        bar = progress.add_task("Playing", total=games)

        async def play_games() -> None:
            nonlocal rounds, best, moves
            for _ in waiting:
                end, made = await _play(
                    client, players, rules, cards, console if games == 1 else None
                )
                endings[end.ending or ""] += 1
                rounds, moves = rounds + end.round, moves + made
                best += max(player.score for player in end.players)
                progress.advance(bar)

        began = time.monotonic()
        with progress:
            await asyncio.gather(*(play_games() for _ in range(min(games, _GAMES_AT_ONCE))))
        seconds = time.monotonic() - began

    summary = Table(box=None, show_header=False, pad_edge=False)
    summary.add_row("Games finished", f"{games:,} of {players} players, {rules.preset} rules")
    for ending, count in endings.most_common():
        summary.add_row("", f"{count:,} ended when {ENDINGS[ending]}")
    summary.add_row("Rounds a game", f"{rounds / games:.1f}")
    summary.add_row("Winning score", f"{best / games:.1f}")
    summary.add_row("Moves", f"{moves:,} in {seconds:.1f} s, {moves / seconds:,.0f} a second")
    console.print("", summary)


async def _play(
    client: Client,
    players: int,
    rules: RuleChoices,
    cards: Mapping[CardId, Card],
    narrator: Console | None,
) -> tuple[View, int]:
    """The game's last view, and the number of moves made."""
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

    async def act(token: str, number: int) -> int:
        chosen = _choose(await client.view(game, token, at_least=number), cards)
        for move in chosen:
            await client.send(game, move, token)
        return len(chosen)

    view, moves, acted = None, 0, (0, "")
    async with aclosing(client.events(game)) as events:
        async for event in events:
            view = apply(view, event)
            if narrator and isinstance(event, RoundScored):
                captions = {id: card.caption for id, card in cards.items()}
                for part in tell_round(view, event.reveal, captions):
                    narrator.print(part)
            if view.awaited and acted != (view.round, view.phase):
                acted = view.round, view.phase
                moves += sum(
                    await asyncio.gather(*(act(tokens[p], view.number) for p in view.awaited))
                )
    assert view is not None
    if narrator:
        narrator.print(tell_end(view))
    return view, moves


def _choose(view: View, cards: Mapping[CardId, Card]) -> list[c.Move]:
    if view.phase == "clue":
        card = random.choice(view.hand)
        return [c.GiveClue(view.round, card, random.choice(cards[card].clues))]
    if view.phase == "submit":
        decoys = random.sample(view.hand, view.rules.decoys_for(len(view.players)))
        return [c.SubmitCard(view.round, card) for card in decoys]
    return [c.CastVote(view.round, random.choice([x for x in view.table if x not in view.played]))]

"""A tournament of bots whose service is killed at random: python -m infra.bench.tournament

It starts a host of its own. `play` and `check` work on any running host.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import aclosing, closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from statistics import mean

import nats.errors
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_client import Client, new_token
from dixit_schemas import events as e
from dixit_schemas import tournament_commands as c
from dixit_schemas.subjects import OPERATOR, health
from dixit_schemas.tournament_setup import Setup
from dixit_schemas.tournament_views import StandingsPage, TournamentView
from tests.support.hosts import Stack
from tests.support.nats import start_nats
from tests.support.waiting import eventually

SERVICES = ("game", "deck", "scoring", "gateway", "bots", "tournament")
ROUNDS = 3
Points = dict[str, int]


@dataclass(frozen=True)
class Outcome:
    """`faults` is empty if the standings are those that the games' logs give."""

    tournament: str
    games: int
    champion: str | None
    faults: list[str]


async def play(nc: Nats, entrants: int, rounds: int = ROUNDS, **setup: object) -> str:
    """Swiss rounds and a final, through any outage, for a field with no byes. Returns its id."""
    service = Client.on(nc, OPERATOR, patience=600).tournaments
    chosen = Setup(format="swiss", rounds=rounds, auto_start=True, break_seconds=0, **setup)
    id = (await service.create(c.CreateTournament("Bots", chosen), new_token())).tournament
    await service.enter(id, (c.NewEntrant(f"Bot {n}", bot=True) for n in range(entrants)))
    await service.send(id, c.StartRound(1))
    while (await service.read(id, TournamentView)).phase != "ended":
        await asyncio.sleep(0.2)
    return id


async def check(nc: Nats, id: str, entrants: int, rounds: int) -> Outcome:
    """It reads neither the tournament's log nor its code for standings."""
    standings = await Client.on(nc, OPERATOR, patience=600).tournaments.read_all(id, StandingsPage)
    *qualifying, final = games = await _games_of(nc, id)
    played = Counter(name for game in qualifying for name in game)
    faults = [f"{name} played {count} games" for name, count in played.items() if count != rounds]
    if not len(played) == len(standings.rows) == entrants:
        faults.append(f"{len(played)} of {entrants} played, and {len(standings.rows)} are ranked")
    if faults:
        return Outcome(id, len(games), standings.champion, faults)

    merit = _merit(qualifying)
    for row in standings.rows:
        shown = (row.points, row.share, row.opponents), [game.game_points for game in row.games]
        figures = tuple(round(float(figure), 2) for figure in merit[row.name])
        if shown != (due := (figures, [game[row.name] for game in games if row.name in game])):
            faults.append(f"{row.name} has {shown}, and the games give {due}")
    order = [(row.name in final, final.get(row.name), merit[row.name]) for row in standings.rows]
    if order != sorted(order, reverse=True) or standings.champion != standings.rows[0].name:
        faults.append("the standings are in the wrong order")
    if sorted(merit[name] for name in final) != sorted(merit.values())[-len(final) :]:
        faults.append("the finalists are not the best of the qualifying rounds")
    return Outcome(id, len(games), standings.champion, faults)


async def _games_of(nc: Nats, tournament: str) -> list[Points]:
    """Everyone's points in each of its games, the oldest game first. A doubled table is in it."""
    log, starts = GameLog(nc), {}
    for shelf in ("live", "over"):
        async with aclosing(Index(nc).scan(shelf)) as entries:
            async for _, entry in entries:
                if entry.tournament == tournament:
                    starts[entry.game] = entry.first_sequence
    games = []
    for game, start in starts.items():
        if commits := [log.decode(stored) for stored in await log.read(game, start)]:
            events = [event for commit in commits for event in commit.events]
            names = {x.player: x.name for x in events if isinstance(x, e.PlayerJoined)}
            totals = next((x.totals for x in events[::-1] if isinstance(x, e.RoundScored)), {})
            games.append((commits[0].time, {names[p]: totals.get(p, 0) for p in names}))
    return [points for _, points in sorted(games, key=lambda game: game[0])]


def _merit(games: list[Points]) -> dict[str, tuple[Fraction, ...]]:
    """Points, share and opponents, as docs/tournament-formats.md defines them."""
    placed, shares, faced = defaultdict(list), defaultdict(list), defaultdict(list)
    for game in games:
        total = sum(game.values())
        for name, own in game.items():
            halves = sum((own > x) + (own >= x) for other, x in game.items() if other != name)
            placed[name].append(Fraction(50 * halves, len(game) - 1))
            shares[name].append(Fraction(100 * own * len(game), total) if total else Fraction(100))
    average = {name: mean(points) for name, points in placed.items()}
    for game in games:
        for name in game:
            faced[name].append(mean(average[other] for other in game if other != name))
    return {name: (sum(placed[name]), mean(shares[name]), mean(faced[name])) for name in placed}


async def _is_up(nc: Nats) -> bool:
    with suppress(nats.errors.Error):
        return bool(await nc.request(health(OPERATOR, "tournament"), b"", 2))
    return False


async def _measure(stack: Stack, entrants: int, seconds: float, seed: int) -> Outcome:
    chance, kills, began = random.Random(seed), 0, time.monotonic()
    async with connected(Server(stack.nats.url)) as nc:
        playing = asyncio.create_task(play(nc, entrants))
        while not (await asyncio.wait([playing], timeout=chance.uniform(0, 2 * seconds)))[0]:
            stack.kill("tournament")
            stack.start("tournament")
            kills += 1
            # On a busy machine it would otherwise be killed again before it had started.
            await eventually(lambda: _is_up(nc), "the tournament service")
        outcome = await check(nc, playing.result(), entrants, ROUNDS)
    print(f"{entrants:,} entrants, {outcome.games} games, {kills} kills")
    print(f"{time.monotonic() - began:.0f} s with the check; the champion is {outcome.champion}")
    print("\n".join(outcome.faults) or "The standings equal those from the games' logs.")
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=1_000)
    parser.add_argument("--kill-every", type=float, default=8, help="seconds of life, on average")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(start_nats(Path(folder))) as server,
        closing(Stack(server, folder, SERVICES, DIXIT_BOT_MODEL="off")) as stack,
    ):
        stack.wait_until_ready()
        outcome = asyncio.run(_measure(stack, options.entrants, options.kill_every, options.seed))
    sys.exit(bool(outcome.faults))


if __name__ == "__main__":
    main()

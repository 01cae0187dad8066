"""Searching, statistics and exports with many games archived: python -m infra.bench.search

The last line is JSON. 100,000 games need 2 GB of disk.
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import time
import tomllib
import urllib.request
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

import msgspec
import psutil
import uvloop

from dixit_bus.jetstream.server import connected
from dixit_bus.store.game_log import GameLog, archive_subject, packed
from dixit_cli.options import Target
from dixit_cli.supervisor.folder import SEARCH, Folder
from dixit_cli.supervisor.stored_data import reach
from dixit_client import Client, new_token
from dixit_deck.library.packing import built_ins
from dixit_operator import operator_token
from dixit_operator.search import opening
from dixit_schemas import commands as c
from dixit_schemas.ids import derived_id
from infra.bench.history import stored_id
from infra.bench.rig import DIXIT_HOST, Game, Running, dixit_host
from tests.support.party import NAMES
from tests.support.table import OWNER, Table

PATTERNS = 300
RUNS = 9
GAMES_PLAYED = 20
DAYS = 365
RARE_NAME, RARE_CLUE = "Zéphyrine", "月の裏側の猫"
TOURNAMENT = derived_id("a tournament")


def pattern(seed: int) -> bytes:
    """A game of five by the real rules, with its clues left open. One in twelve is abandoned."""
    chance, deck = random.Random(seed), built_ins()[0].deck
    table = Table(players=5, start=False, deck_size=deck.info.size, seed=seed)
    table.wait(chance.uniform(20, 200))
    table.do(OWNER, c.StartGame())
    last = chance.randint(1, 8) if seed % 12 == 0 else None
    while table.game.phase != "ended" and table.game.round != last:
        table.wait(chance.uniform(10, 80))
        table.tell("@clue@")
        while table.game.phase == "submit":
            table.wait(chance.uniform(1, 15))
            table.submit(table.game.awaited[0])
        teller = table.game.turn.storyteller
        ease = random.Random(table.card_of(teller)).uniform(0.2, 0.7)
        for voter in table.game.awaited:
            table.wait(chance.uniform(1, 12))
            others = [p for p in table.game.seats if p not in (voter, teller)]
            table.vote(voter, teller if chance.random() < ease else chance.choice(others))
    if table.game.phase != "ended":
        table.do(OWNER, c.AbandonGame())
    commits, late = [], timedelta()
    for commit in table.commits:
        late += timedelta(milliseconds=chance.lognormvariate(1, 0.6))
        commits.append(msgspec.structs.replace(commit, time=commit.time + late))
    lines = b"\n".join(map(msgspec.json.encode, commits))
    for made_up, card in zip(table.deck, deck.cards, strict=True):
        lines = lines.replace(made_up.encode(), card.id.encode())
    return lines.replace(b'"id":"' + b"0" * 16, b'"id":"' + deck.info.id.encode())


async def store_games(folder: Path, games: int) -> None:
    """A year's games, each with its own names and clues. The oldest has what no other has."""
    translated = tomllib.loads(
        Path(__file__).with_name("oblique_clues_translated.toml").read_text()
    )
    clues = [clue for english, others in translated.items() for clue in (english, *others)]
    patterns, chance = [pattern(seed) for seed in range(min(PATTERNS, games))], random.Random(1)
    ages = sorted((chance.triangular(0.2, DAYS, 0.2) for _ in range(games)), reverse=True)
    now, numbers = datetime.now(UTC), iter(range(games))

    def game(number: int) -> bytes:
        first, *rest = chance.choice(patterns).split(b'"@clue@"')
        told = [*chance.choices(clues, k=len(rest))]
        names = [f"{chance.choice(NAMES)} {chance.randrange(10_000)}" for _ in range(5)]
        if number == 0:
            told[:1], names[0] = [RARE_CLUE], RARE_NAME
            adapter = f'"adapter":"forum","tournament":"{TOURNAMENT}"'
            first = first.replace(b'"adapter":"tests"', adapter.encode(), 1)
        parts = (msgspec.json.encode(clue) + part for clue, part in zip(told, rest, strict=False))
        lines = (first + b"".join(parts)).replace(b'"tests"', b'"web"')
        for usual, name in zip(NAMES, names, strict=False):
            lines = lines.replace(msgspec.json.encode(usual), msgspec.json.encode(name))
        for hour in 0, 1:
            moved = now - timedelta(days=ages[number], hours=-hour)
            lines = lines.replace(b"2030-01-01T1%d" % (2 + hour), f"{moved:%Y-%m-%dT%H}".encode())
        return packed(lines)

    async with reach(Target(Folder(folder), None, fsync=False), create=True) as nc:

        async def store_some() -> None:
            for number in numbers:
                await GameLog(nc).archive.append(archive_subject(stored_id(number)), game(number))

        await asyncio.gather(*(store_some() for _ in range(16)))


def command(host: Running, *arguments: object) -> dict:
    whole = [*DIXIT_HOST, *map(str, arguments), "--json", f"--data={host.folder}"]
    return json.loads(subprocess.run(whole, stdout=subprocess.PIPE, check=True).stdout)


def inspector(host: Running, token: str, what: str, **query: object) -> dict:
    url = f"{host.url}/inspect/data/{what}?{urlencode(query)}"
    request = urllib.request.Request(url, headers={"Authorization": f"Bearer {token}"})
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def timed(call: Callable[..., dict], *arguments: object, runs: int = RUNS, **more: object):
    """The median milliseconds, and the last answer."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        answer = call(*arguments, **more)
        times.append(1000 * (time.perf_counter() - began))
    return round(median(times)), answer


def cpu_seconds(host: Running) -> float:
    """Of all the host's processes, the gateway's workers among them."""
    family = psutil.Process(host.process.pid).children(recursive=True)
    return sum(sum(process.cpu_times()[:2]) for process in family)


async def unlock(host: Running, token: str) -> None:
    async with connected(host.nats) as nc:
        await operator_token.replace_with(nc, token)


async def catching_up(host: Running) -> float:
    """The search's CPU milliseconds for each command that is played."""
    async with connected(host.nats) as nc:
        games = [await Game.start(Client.on(nc, "bench")) for _ in range(GAMES_PLAYED)]
        await asyncio.gather(*(game.play() for game in games))
        began = time.process_time()
        await opening.ask(nc, host.folder / SEARCH, lambda _: None)
        return 1000 * (time.process_time() - began) / sum(game.commands for game in games)


def measure_rebuild(host: Running) -> dict[str, object]:
    before = os.times()
    rebuild, _ = timed(command, host, "games", runs=1)
    return {
        "rebuild_s": rebuild / 1000,
        "rebuild_cpu_s": round(sum(os.times()[2:4]) - sum(before[2:4]), 1),
        "file_mb": sum(file.stat().st_size for file in (host.folder / SEARCH).iterdir()) // 10**6,
    }


def measure(host: Running, scratch: Path) -> dict[str, object]:
    uvloop.run(unlock(host, token := new_token()))
    result = {"first_in_inspector_ms": timed(inspector, host, token, "games", runs=1)[0]}
    day = f"{datetime.now(UTC) - timedelta(days=DAYS // 4):%Y-%m-%d}"
    searches = {
        "latest": {},
        "common name": {"player": "ruby"},
        "name in the oldest": {"player": "zephyrine"},
        "common clue": {"clue": "the"},
        "clue in the oldest": {"clue": "猫"},
        "clue in none": {"clue": "e never said"},
        "clock time": {"day": day, "time": "21:00"},
        "adapter of the oldest": {"adapter": "forum"},
        "tournament of the oldest": {"tournament": TOURNAMENT},
    }
    print(f"{'Milliseconds':<26}{'Inspector':>10}{'Its CPU':>10}{'Command':>10}{'Listed':>8}")
    times = []
    for name, query in searches.items():
        options = [f"--{option}={value}" for option, value in query.items()]
        if "day" in query:
            options = [f"--around={day} 21:00", "--time-zone=UTC"]
        used = cpu_seconds(host)
        on_the_page, found = timed(inspector, host, token, "games", **query)
        cpu = round(1000 * (cpu_seconds(host) - used) / RUNS)
        whole, listed = timed(command, host, "games", "--limit=100", *options, runs=3)
        assert listed == found and ("oldest" not in name or len(found["games"]) == 1)
        print(
            f"{name:<26}{on_the_page:>10}{cpu:>10}{whole:>10}{len(found['games']):>8}", flush=True
        )
        times.append((on_the_page, whole))
    result["slowest_in_inspector_ms"], result["slowest_command_ms"] = map(
        max, zip(*times, strict=True)
    )
    for days in 30, DAYS + 1:
        took, stats = timed(inspector, host, token, "stats", days=days, runs=3)
        result[f"stats_of_{stats['games']}_games_ms"] = took
    for format in "csv", "parquet":
        options = scratch, f"--format={format}", "--newer-than=30d"
        took, files = timed(command, host, "dataset", *options, runs=1)
        result[f"{format}_of_{files['games']['rows']}_games_s"] = took / 1000
    return result | {"cpu_a_move_ms": round(uvloop.run(catching_up(host)), 3)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument(
        "--keep", type=Path, help="a data folder to fill and rebuild once, and use again"
    )
    asked = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = asked.keep or Path(name, "data")
        if not folder.exists():
            uvloop.run(store_games(folder, asked.games))
        with dixit_host(folder, DIXIT_BOT_MODEL="off") as host:
            built = (folder / SEARCH).exists()
            rebuild = {"games": asked.games} | ({} if built else measure_rebuild(host))
            print(rebuild, flush=True)
            print(json.dumps(rebuild | measure(host, Path(name, "tables"))))


if __name__ == "__main__":
    main()

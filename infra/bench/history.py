"""`make bench-history`: does the past slow the present? The last line is JSON.

It needs 1 GB of disk.
"""

import argparse
import asyncio
import json
import os
import random
import signal
import time
from datetime import timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import uvloop
from msgspec.structs import replace

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store.game_log import GameLog, archive_subject, packed
from dixit_bus.store.index import Index
from dixit_cli.supervisor.nats_program import find_program
from dixit_client import Client, fold
from dixit_schemas.ids import derived_id
from infra.bench.rig import Game, Running, dixit_host, drive


def stored_id(number: int) -> str:
    return derived_id("stored", str(number))


async def store_games(server: Server, games: int) -> None:
    """Copies of one real game, as the archive and the index hold them long after its end."""
    async with connected(server) as nc:
        log, index = GameLog(nc), Index(nc)
        game = await Game.start(Client.on(nc, "bench"))
        await game.play()
        whole = packed(b"\n".join(stored.data for stored in await log.read(game.id)))
        while (entry := await index.get(game.id)) is None or entry.awake:
            await asyncio.sleep(0.01)
        entry = replace(entry, updated=entry.updated - timedelta(days=1))
        numbers = iter(range(games))

        async def store_some() -> None:
            for id in map(stored_id, numbers):
                await log.archive.append(archive_subject(id), whole)
                await index.put(replace(entry, game=id))

        await asyncio.gather(*(store_some() for _ in range(16)))


async def replay_milliseconds(server: Server, games: int, seed: int) -> list[float]:
    """From asking for a game that no service holds, to a client's finished view of it."""
    async with connected(server) as nc:
        client, times = Client.on(nc, "bench"), []
        for number in random.Random(seed).sample(range(games), 200):
            began = time.perf_counter()
            assert fold(await client.history(stored_id(number))).ending
            times.append(1000 * (time.perf_counter() - began))
        return times


def kill_everything(host: Running) -> None:
    for process in host.family:
        os.kill(process.pid, signal.SIGKILL)
    host.process.wait()


def measure(folder: Path) -> tuple[float, float]:
    """Moves a second, and then the seconds to be ready after kill -9."""
    with dixit_host(folder) as host:
        rate = drive(host, "rush", 200, 120)["rate"]
        kill_everything(host)
    began = time.perf_counter()
    with dixit_host(folder):
        return rate, time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--pairs", type=int, default=3)
    asked = parser.parse_args()
    with TemporaryDirectory() as name:
        empty, full = Path(name, "empty"), Path(name, "full")
        with dixit_host(full) as host:
            uvloop.run(store_games(host.nats, asked.games))
        os.sync()
        pairs = [(measure(empty / str(n)), measure(full)) for n in range(asked.pairs)]
        with dixit_host(full) as host:
            # The first ones meet services that are still starting, and files that are not cached.
            first, replays = (
                uvloop.run(replay_milliseconds(host.nats, asked.games, seed)) for seed in (1, 2)
            )
    result = {
        "empty_over_full_moves_per_s": median(a[0] / b[0] for a, b in pairs),
        "empty_ready_s": median(a[1] for a, _ in pairs),
        "extra_ready_s": median(b[1] - a[1] for a, b in pairs),
        "first_replays_slowest_ms": max(first),
        "replay_median_ms": median(replays),
        "replay_slowest_ms": max(replays),
    }
    about = {"nats": ".".join(map(str, find_program()[1])), "stored_games": asked.games}
    print(json.dumps(about | {name: round(figure, 2) for name, figure in result.items()}))


if __name__ == "__main__":
    main()

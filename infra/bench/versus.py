"""`make bench`: dixit-host and boardgame.io in turn, under one driver. The last line is JSON."""

import argparse
import asyncio
import json
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import uvloop

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.jetstream.stream import Stream
from dixit_client import Client, new_token
from dixit_schemas import commands as c
from infra.bench.rig import Game, Running, boardgame_io, dixit_host, drive

Start = Callable[[Path], AbstractContextManager[Running]]

GAMES = 200
LIVE_GAMES = 2_000
# Whole games would take FlatFile minutes, so it alone is stopped early.
SERVERS: dict[str, tuple[Start, int]] = {
    "dixit-host": (dixit_host, 120),
    "boardgame.io, memory": (boardgame_io, 120),
    "boardgame.io, FlatFile": (partial(boardgame_io, flat_files=True), 15),
}


def measure(start: Start, mode: str, games: int, seconds: int) -> dict[str, Any]:
    with TemporaryDirectory() as folder, start(Path(folder)) as server:
        return drive(server, mode, games, seconds)


def describe(name: str, run: dict[str, Any]) -> None:
    cpu, memory = sum(run["cpu"].values()), sum(run["mb"].values())
    parts = ", ".join(f"{part} {ms:.2f}" for part, ms in run["cpu"].items() if ms >= 0.005)
    print(
        f"{name:24}{run['rate']:7,.0f} moves/s {memory:5.0f} MB {cpu:5.2f} ms CPU a move ({parts})"
    )


async def over_nats_alone(server: Server) -> tuple[float, float]:
    """Commands a second through the game service, and bare guarded appends of the same size."""
    each = 50
    async with connected(server) as nc:
        client = Client.on(nc, "bench")
        owner = new_token()

        async def open_table() -> str:
            game = (await client.create(c.CreateGame(), owner)).game
            for _ in range(4):
                await client.send(game, c.AddBot(), owner)
            return game

        async def command(game: str) -> None:
            for n in range(each):
                await client.send(game, c.OfferSeat("p1", f"{n:022}"), owner)

        async def append(subject: str) -> None:
            sequence = 0
            for _ in range(each):
                sequence = await bare.append(subject, b"x" * 380, sequence)

        await nc.jetstream().add_stream(name="BARE", subjects=["bare.*"])
        bare = Stream(nc, "BARE")
        games = [await open_table() for _ in range(GAMES)]
        rates = []
        for work, names in ((command, games), (append, [f"bare.{game}" for game in games])):
            began = time.perf_counter()
            await asyncio.gather(*map(work, names))
            rates.append(GAMES * each / (time.perf_counter() - began))
        return rates[0], rates[1]


async def kilobytes_a_live_game(host: Running) -> float:
    """Games half played, with no sockets. The first hundred warm the processes up."""

    async def add(games: int) -> float:
        async def some() -> None:
            for _ in range(games // 50):
                await (await Game.start(client)).play(until_round=6)

        await asyncio.gather(*(some() for _ in range(50)))
        return sum(mb for name, mb in host.megabytes().items() if name != "nats")

    async with connected(host.nats) as nc:
        client = Client.on(nc, "bench")
        before = await add(100)
        return (await add(500) - before) * 1024 / 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3)
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in SERVERS}
    for _ in range(parser.parse_args().pairs):
        for name, (start, seconds) in SERVERS.items():
            runs[name].append(measure(start, "rush", GAMES, seconds))
            describe(name, runs[name][-1])
    ours, memory, flat = ([run["rate"] for run in runs[name]] for name in SERVERS)

    live = {name: measure(SERVERS[name][0], "live", LIVE_GAMES, 30) for name in list(SERVERS)[:2]}
    for name, run in live.items():
        describe(name, run)
        print(
            f"{'':24}{LIVE_GAMES:7,} live games: p50 {run['p50']:.1f} ms, p99 {run['p99']:.1f} ms"
        )

    with TemporaryDirectory() as folder, dixit_host(Path(folder)) as host:
        kilobytes = uvloop.run(kilobytes_a_live_game(host))
        commands, appends = uvloop.run(over_nats_alone(host.nats))

    def summed(name: str, what: str) -> float:
        return median(sum(run[what].values()) for run in runs[name])

    result = {
        "moves_per_s": median(ours),
        "boardgameio_memory_moves_per_s": median(memory),
        "boardgameio_flatfile_moves_per_s": median(flat),
        "times_memory": median(a / b for a, b in zip(ours, memory, strict=True)),
        "times_flatfile": median(a / b for a, b in zip(ours, flat, strict=True)),
        "cpu_ms_per_move": summed("dixit-host", "cpu"),
        "boardgameio_memory_cpu_ms_per_move": summed("boardgame.io, memory", "cpu"),
        "megabytes": summed("dixit-host", "mb"),
        "boardgameio_memory_megabytes": summed("boardgame.io, memory", "mb"),
        "live_games": LIVE_GAMES,
        "live_p99_ms": live["dixit-host"]["p99"],
        "boardgameio_memory_live_p99_ms": live["boardgame.io, memory"]["p99"],
        "kilobytes_per_live_game": kilobytes,
        "nats_commands_per_s": commands,
        "share_of_bare_append": commands / appends,
    }
    print(json.dumps({name: round(figure, 2) for name, figure in result.items()}))


if __name__ == "__main__":
    main()

"""`make bench`: dixit-host and boardgame.io in turn, under one driver. The last line is JSON."""

import argparse
import asyncio
import json
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from infra.bench import pages
from infra.bench.rig import Running, boardgame_io, dixit_host, drive
from infra.bench.slow_disk import on_a_slow_disk

Start = Callable[[Path], AbstractContextManager[Running]]

_NAMES = {
    "rate": "moves_per_s",
    "cpu": "cpu_ms_per_move",
    "mb": "megabytes",
    "p99": "p99_ms",
    "idle": "idle_megabytes",
    "start": "first_start_seconds",
}
GAMES = 200
LIVE_GAMES = 2_000
SERVERS: dict[str, Start] = {"dixit-host": dixit_host, "boardgame.io": boardgame_io}


def measure(start: Start, mode: str, games: int, seconds: int) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        with start(Path(folder)) as server:
            idle = {"start": time.perf_counter() - began, "idle": sum(server.megabytes().values())}
            return idle | drive(server, mode, games, seconds)


def describe(name: str, run: dict[str, Any]) -> None:
    cpu, memory = sum(run["cpu"].values()), sum(run["mb"].values())
    parts = ", ".join(f"{part} {ms:.2f}" for part, ms in run["cpu"].items() if ms >= 0.005)
    print(
        f"{name:24}{run['rate']:7,.0f} moves/s {memory:5.0f} MB {cpu:5.2f} ms CPU a move ({parts})"
    )


def start_again() -> float:
    """The first start on a folder also stores the built-in decks."""
    with TemporaryDirectory() as folder:
        for _ in range(2):
            began = time.perf_counter()
            with dixit_host(Path(folder)):
                seconds = time.perf_counter() - began
    return seconds


def compared(ours: list[dict[str, Any]], peers: list[dict[str, Any]], *what: str) -> dict[str, Any]:
    """Medians, and the median of the pairs' own ratios."""

    def figure(run: dict[str, Any], name: str) -> float:
        return sum(run[name].values()) if isinstance(run[name], dict) else run[name]

    found = {}
    for name in what:
        a, b = ([figure(run, name) for run in runs] for runs in (ours, peers))
        ratio = median(x / y for x, y in zip(a, b, strict=True))
        figures = {"dixit_host": median(a), "boardgameio": median(b), "ratio": ratio}
        found[_NAMES[name]] = {who: round(value, 2) for who, value in figures.items()}
    return found


def pairs(count: int, mode: str, games: int, seconds: int) -> list[list[dict[str, Any]]]:
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in SERVERS}
    for _ in range(count):
        for name, start in SERVERS.items():
            runs[name].append(measure(start, mode, games, seconds))
            describe(name, runs[name][-1])
    return list(runs.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3)
    parser.add_argument("--live", type=int, default=LIVE_GAMES, help="games at people's pace")
    asked = parser.parse_args()
    rush = pairs(asked.pairs, "rush", GAMES, 120)
    live = pairs(1, "live", asked.live, 30)
    describe("on a slow disk", slow := measure(on_a_slow_disk, "rush", GAMES, 15))
    result = {
        "rush": compared(*rush, "rate", "cpu", "mb"),
        "live": {"games": asked.live} | compared(*live, "cpu", "mb", "p99"),
        **compared(*rush, "idle", "start"),
        "later_start_seconds": round(start_again(), 2),
        "slow_disk_moves_per_s": round(slow["rate"]),
        **asyncio.run(pages.measure()),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()

"""How long do other tables wait while one caller floods the host? The last line is JSON."""

import argparse
import asyncio
import json
from contextlib import aclosing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp
import psutil
import uvloop

from dixit_bus.jetstream.server import connected
from dixit_bus.runtime.tasks import Tasks
from infra.bench.floods import FLOODS, SOURCE, Caller
from infra.bench.rig import Running, dixit_host, drive

# The tables come from one address too, and stay within its limit on new games.
_GAMES = 100
_AIM_MS, _AIM_MB = 250, 150


def megabytes(host: Running) -> float:
    """Of every process, with the workers that have started since."""
    up, total = psutil.Process(host.process.pid), 0
    for process in (up, *up.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


async def flooded(host: Running, name: str, seconds: int) -> dict[str, Any]:
    loop, sizes = asyncio.get_running_loop(), []
    connector = aiohttp.TCPConnector(limit=0, local_addr=SOURCE)
    async with (
        connected(host.nats) as nc,
        aiohttp.ClientSession(host.url, connector=connector) as http,
        aclosing(Tasks()) as flood,
    ):
        caller = Caller(host.url, nc, http)
        acts = await FLOODS[name](caller)

        async def weigh() -> None:
            while True:
                await asyncio.sleep(0.25)
                sizes.append(await asyncio.to_thread(megabytes, host))

        def begin() -> None:
            sizes.append(megabytes(host))
            for work in (weigh(), *map(caller.repeat, acts)):
                flood.start(work)

        run = await asyncio.to_thread(
            drive, host, "live", _GAMES, seconds, lambda: loop.call_soon_threadsafe(begin)
        )
    grown = round(max(sizes) - sizes[0])
    return {"p99_ms": round(run["p99"]), "grown_mb": grown, "outcomes": dict(caller.outcomes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("floods", nargs="*", help=f"By default all: {', '.join(FLOODS)}")
    parser.add_argument("--seconds", type=int, default=15, help="Of each flood")
    asked, results = parser.parse_args(), {}
    if unknown := set(asked.floods) - set(FLOODS):
        parser.error(f"there is no flood called {min(unknown)}")
    for name in asked.floods or FLOODS:
        # A host for each, since memory that has grown seldom shrinks.
        with TemporaryDirectory() as data, dixit_host(Path(data), DIXIT_RATE_LIMIT="on") as host:
            found = results[name] = uvloop.run(flooded(host, name, asked.seconds))
        found["within_aims"] = found["p99_ms"] < _AIM_MS and found["grown_mb"] < _AIM_MB
        print(f"{name:24} p99 {found['p99_ms']:5} ms {found['grown_mb']:+5} MB", found["outcomes"])
    print(json.dumps(results))


if __name__ == "__main__":
    main()

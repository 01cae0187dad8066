"""How quickly `dixit-host games` answers with many stored: python infra/bench/listing.py [GAMES]

Only the index is filled, since listing reads nothing else.
"""

import asyncio
import platform
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from statistics import median
from time import perf_counter

import uvloop
from rich.console import Console
from rich.table import Table

from dixit_bus.clock import now
from dixit_bus.jetstream.server import version_of
from dixit_bus.store.index import Index
from dixit_cli.options import Target
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.inspect.search import Wanted, find
from dixit_schemas.ids import derived_id
from dixit_schemas.listing import IndexEntry

UNFINISHED = 1_000
WRITERS = 50
RUNS = 3


async def fill(index, games):
    numbers = iter(range(games))

    async def write():
        for number in numbers:
            state = "playing" if number >= games - UNFINISHED else "ended"
            names = ("Dan", "Ruby", "Chris", f"Guest {number % 20}.", f"Visitor {number}.")
            time, id = now(), derived_id(str(number))
            await index.put(IndexEntry(id, state, time, time, 1, 150, False, players=names))

    await asyncio.gather(*(write() for _ in range(WRITERS)))


async def main(games):
    with tempfile.TemporaryDirectory() as folder:
        async with reach(Target(Folder(Path(folder)), None), create=True) as nc:
            index = Index(nc)
            await fill(index, games)
            searches = {
                "--all": (Wanted(), None),
                "(the latest 50)": (Wanted(), 50),
                "--state playing": (Wanted(states=frozenset({"playing"})), 50),
                "--newer-than, covering all": (Wanted(since=now() - timedelta(days=1)), 50),
                "--player, in one game of 20": (Wanted(player="guest 7."), 50),
                "--player, in the oldest only": (Wanted(player="visitor 0."), 50),
            }
            seconds, listed = {name: [] for name in searches}, {}
            for _ in range(RUNS):
                for name, search in searches.items():
                    began = perf_counter()
                    listed[name] = len((await find(index, *search)).games)
                    seconds[name].append(perf_counter() - began)
            server = ".".join(map(str, version_of(nc)))

    assert listed["--all"] == games
    report = Table("games", "Listed", f"Seconds, median of {RUNS}", "Of --all")
    for name, runs in seconds.items():
        share = median(runs) / median(seconds["--all"])
        report.add_row(name, f"{listed[name]:,}", f"{median(runs):.2f}", f"{share:.1%}")
    console = Console()
    console.print(f"{games:,} games, nats-server {server}, Python {platform.python_version()}")
    console.print(report)


if __name__ == "__main__":
    uvloop.run(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))

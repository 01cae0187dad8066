"""What many tables of bots cost each service: python infra/bench/bot_tables.py [TABLES]

It starts a host of its own, and reads /proc, so it needs Linux.
"""

import asyncio
import os
import sys
import tempfile
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from dixit_bots import settings
from dixit_client import Client
from dixit_schemas import commands as c
from dixit_schemas import public as p
from tests.support.hosts import Stack
from tests.support.nats import start_nats
from tests.support.party import Party

SERVICES = ("game", "deck", "scoring", "bots")
BOTS = 5


def usage(process):
    """Seconds of CPU time, and megabytes in memory."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6


async def seat(client):
    party = await Party.seat(client, 0, start=False)
    for _ in range(BOTS):
        await party.direct(c.AddBot())
    return party


async def play(party):
    started = await party.direct(c.StartGame())
    events = [event async for event in party.client.events(party.game)]
    assert events[-1].winners
    moves = sum(isinstance(event, p.ClueGiven | p.CardSubmitted | p.VoteCast) for event in events)
    times = [event.time for event in events if event.number >= started.number]
    return moves, max(later - earlier for earlier, later in pairwise(times)).total_seconds()


async def settled(process):
    """Wait until the bots have studied the deck, and so have nothing to do."""
    before = None
    while before != (before := usage(process)[0]):
        await asyncio.sleep(2)


async def measure(stack, tables):
    async with Client.nats(stack.nats.url, "bench") as client:
        await play(await seat(client))
        for wave in (1, 2, 3):
            parties = [await seat(client) for _ in range(tables)]
            await settled(stack.processes["bots"])
            before = {name: usage(process)[0] for name, process in stack.processes.items()}
            began = time.monotonic()
            made, waits = zip(*await asyncio.gather(*map(play, parties)), strict=True)
            moves, took = sum(made), time.monotonic() - began
            print(f"Wave {wave}: {moves:,} moves in {took:.0f} s, longest wait {max(waits):.1f} s")
            for name, process in stack.processes.items():
                seconds, megabytes = usage(process)
                each = 1000 * (seconds - before[name]) / moves
                print(f"  {name:8}{each:5.2f} ms of CPU a move {megabytes:5.0f} MB")


def main():
    tables = int(sys.argv[1]) if sys.argv[1:] else 200
    model = settings.model_source() or "off"
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(start_nats(Path(folder))) as nats,
        closing(Stack(nats, folder, SERVICES, DIXIT_BOT_MODEL=model)) as stack,
    ):
        asyncio.run(measure(stack, tables))


if __name__ == "__main__":
    main()

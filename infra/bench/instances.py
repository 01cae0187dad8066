"""On a cluster: how two instances divide the work, and how soon one takes over. JSON last."""

import argparse
import asyncio
import json
import os
import signal
import time
from collections.abc import Awaitable
from statistics import median

import psutil
import uvloop

from dixit_bus.cluster.sharing import StreamMembership
from dixit_bus.jetstream.server import connected
from dixit_client import Client
from infra.bench.rig import Game, Measured, drive
from infra.cluster.local import cluster, take_turns

_WRITERS = ("game", "deck", "scoring")


async def busiest(instances: int) -> dict[str, float]:
    """What a move costs each service's busiest instance, under the load of `make bench`."""
    async with cluster((*_WRITERS, "gateway"), instances) as running:
        processes = {psutil.Process(child.pid): name for name, child in running.services.items()}
        measured = Measured("dixit-host", running.gateways[0], processes)
        async with connected(running.server()) as nc:
            for service in _WRITERS:
                while len(await StreamMembership(nc, service).present()) < instances:
                    await asyncio.sleep(0.1)
        before = {process: process.io_counters().read_chars for process in processes}
        run = await asyncio.to_thread(drive, measured, "rush", 200, 120)
        read = {
            name: (process.io_counters().read_chars - before[process]) / run["moves"]
            for process, name in processes.items()
        }
    return {
        f"{one}_{what}": max(costs[name] for name in costs if name.startswith(one))
        for what, costs in (("bytes_read", read), ("cpu", run["cpu"]))
        for one in _WRITERS
    }


async def failover(games: int) -> dict[str, float]:
    """Half-played games. Each is asked for as one instance of every writer is killed."""

    async def timed(asking: Awaitable[object]) -> float:
        await asking
        return time.perf_counter() - began

    async def half_played(count: int) -> list[Game]:
        started = [await Game.start(client) for _ in range(count)]
        for game in started:
            await game.play(6)
        return started

    async with cluster((*_WRITERS, "gateway")) as running, connected(running.server()) as nc:
        client = Client.on(nc, "bench")
        lots = await asyncio.gather(*(half_played(games // 100) for _ in range(100)))
        live = [game for lot in lots for game in lot]
        victims = [running.services.pop(f"{service}-2") for service in _WRITERS]
        began = time.perf_counter()
        for victim in victims:
            victim.signal(signal.SIGKILL)
        answers = await asyncio.gather(*(timed(client.view(game.id)) for game in live))
        rounds = await asyncio.gather(*(timed(game.play(7)) for game in live))
        await asyncio.gather(*(victim.stop() for victim in victims))
    return {
        "games": len(live),
        "all_answer_after_s": max(answers),
        "all_played_a_round_after_s": max(rounds),
    }


async def main(pairs: int, games: int) -> None:
    runs = [(await busiest(2), await busiest(1)) for _ in range(pairs)]
    result = {
        f"{cost}_two_over_one": median(two[cost] / one[cost] for two, one in runs)
        for cost in (runs[0][0] if runs else ())
    }
    result |= await failover(games)
    print(json.dumps({name: round(figure, 2) for name, figure in result.items()}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=3)
    parser.add_argument("--games", type=int, default=1_000, help="live at the failover")
    os.environ["DIXIT_RATE_LIMIT"] = "off"
    take_turns()
    uvloop.run(main(**vars(parser.parse_args())))

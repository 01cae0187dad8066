"""On a cluster: how two instances divide the work, and how soon one takes over. JSON last.

It needs nats-server 2.11 or later, as `infra/setup/current-nats` names one.
"""

import asyncio
import json
import signal
import time

import psutil
import uvloop

from dixit_bus.server import connected
from dixit_client import Client
from infra.bench.rig import Game
from infra.cluster.local import Cluster, cluster

_GAMES = 200
_WRITERS = ("game", "deck", "scoring")


async def busiest_cpu(running: Cluster, games: list[Game], until_round: int) -> dict[str, float]:
    """The CPU seconds of each service's busiest instance while the games play on."""

    def used() -> dict[str, float]:
        processes = {name: psutil.Process(child.pid) for name, child in running.services.items()}
        return {name: sum(process.cpu_times()[:2]) for name, process in processes.items()}

    before = used()
    await asyncio.gather(*(game.play(until_round) for game in games))
    spent = {name: seconds - before[name] for name, seconds in used().items()}
    return {one: max(spent[name] for name in spent if name[:-2] == one) for one in _WRITERS}


async def main() -> None:
    async with cluster((*_WRITERS, "gateway")) as running, connected(running.server()) as nc:
        client = Client.on(nc, "bench")
        games = [await Game.start(client) for _ in range(_GAMES)]
        await asyncio.gather(*(game.play(2) for game in games))
        with_two = await busiest_cpu(running, games, 5)

        victims = [running.services.pop(f"{service}-2") for service in _WRITERS]
        began = time.perf_counter()
        for victim in victims:
            victim.signal(signal.SIGKILL)
        await asyncio.gather(*(client.view(game.id) for game in games))
        answering = time.perf_counter() - began
        await asyncio.gather(*(game.play(6) for game in games))
        next_round = time.perf_counter() - began
        await asyncio.gather(*(victim.stop() for victim in victims))

        with_one = await busiest_cpu(running, games, 9)
    result = {f"{one}_cpu_two_over_one": with_two[one] / with_one[one] for one in _WRITERS}
    result |= {"all_answer_after_s": answering, "all_played_a_round_after_s": next_round}
    print(json.dumps({name: round(figure, 2) for name, figure in result.items()}))


if __name__ == "__main__":
    uvloop.run(main())

"""Does memory stay flat while games pass through? The last line is JSON.

Each game is one round long, so that 20,000 pass in minutes.
"""

import argparse
import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import uvloop

from dixit_bus.server import connected
from dixit_client import Client
from dixit_schemas.rules import RuleChoices
from infra.bench.rig import Game, Running, dixit_host

_STAGES = 5


async def pass_through(host: Running, games: int) -> dict[int, int]:
    async def play(count: int) -> None:
        for _ in range(count):
            await (await Game.start(client, RuleChoices(target_score=1))).play()

    megabytes = {}
    async with connected(host.nats) as nc:
        client = Client.on(nc, "bench")
        for stage in range(1, _STAGES + 1):
            await asyncio.gather(*(play(games // _STAGES // 100) for _ in range(100)))
            ours = sum(mb for name, mb in host.megabytes().items() if name != "nats")
            megabytes[stage * games // _STAGES] = round(ours)
    return megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=20_000)
    games = parser.parse_args().games
    with TemporaryDirectory() as folder, dixit_host(Path(folder)) as host:
        print(json.dumps({"megabytes_after_games": uvloop.run(pass_through(host, games))}))


if __name__ == "__main__":
    main()

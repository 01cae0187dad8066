"""How long do other tables wait while one adapter floods the host? The last line is JSON."""

import asyncio
import json
from collections import Counter
from contextlib import aclosing
from pathlib import Path
from tempfile import TemporaryDirectory

import nats.errors
import uvloop

from dixit_bus.jetstream.requests import request
from dixit_bus.jetstream.server import connected
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Client
from dixit_schemas import subjects
from infra.bench.rig import Game, Running, dixit_host, drive

_AT_ONCE = 5_000
_GAMES, _SECONDS = 200, 20


async def flooded(host: Running) -> dict[str, float]:
    """The adapter asks for views of ten games, and asks again the moment that it is answered."""
    outcomes = Counter[str]()

    async def pester(game: str) -> None:
        while True:
            try:
                answer = await request(nc, subjects.ask_game("noisy", "view", game), b"", 10)
                outcomes[json.loads(answer).get("code", "answered")] += 1
            except nats.errors.TimeoutError:
                outcomes["unanswered"] += 1

    async with connected(host.nats) as nc, aclosing(Tasks()) as flood:
        games = [(await Game.start(Client.on(nc, "noisy"))).id for _ in range(10)]

        def begin() -> None:
            for place in range(_AT_ONCE):
                flood.start(pester(games[place % len(games)]))

        loop = asyncio.get_running_loop()
        run = await asyncio.to_thread(
            drive, host, "live", _GAMES, _SECONDS, lambda: loop.call_soon_threadsafe(begin)
        )
    figures = {f"flood_{outcome}_per_s": count / _SECONDS for outcome, count in outcomes.items()}
    return figures | {"flooded_p99_ms": run["p99"], "flooded_game_mb": run["mb"]["game"]}


def main() -> None:
    with TemporaryDirectory() as folder, dixit_host(Path(folder)) as host:
        quiet = drive(host, "live", _GAMES, _SECONDS)
        result = {"quiet_p99_ms": quiet["p99"], "quiet_game_mb": quiet["mb"]["game"]}
        result |= uvloop.run(flooded(host))
    print(json.dumps({name: round(figure) for name, figure in result.items()}))


if __name__ == "__main__":
    main()

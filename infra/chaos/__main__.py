"""`make chaos`: games on a cluster under faults. The last line is JSON; any finding fails it."""

import argparse
import asyncio
import itertools
import json
import os
import signal
import sys
from collections import Counter
from contextlib import AsyncExitStack

import uvloop
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.server import connected
from dixit_bus.store.game_log import GameLog
from dixit_client import Client
from infra.bench import tournament
from infra.chaos.checker import FINDINGS, check
from infra.chaos.faults import KINDS, NEED_MACHINES, Faults
from infra.chaos.players import Table
from infra.cluster import machines
from infra.cluster.local import DIXIT_HOST, Cluster, cluster

_PATIENCE = 150
_ENTRANTS, _ROUNDS = 16, 2


async def _hold_tournaments(nc: Nats, faults: asyncio.Task[None]) -> list[str]:
    """One after another while the faults last. Returns their ids."""
    held = []
    while not faults.done():
        held.append(await tournament.play(nc, _ENTRANTS, _ROUNDS))
        await asyncio.wait([faults], timeout=15)
    return held


def _show_nodes_errors(running: Cluster) -> None:
    for name in running.nodes:
        lines = (running.folder / f"{name}.log").read_text().splitlines()
        for line in [line for line in lines if "[INF]" not in line][-30:]:
            print(name, line)


async def run(asked: argparse.Namespace) -> dict[str, int]:
    os.environ.update(DIXIT_RATE_LIMIT="off", DIXIT_BOT_MODEL="off")
    command = (sys.executable, "-m", "infra.chaos.unguarded") if asked.no_guard else DIXIT_HOST
    if lacking := machines.lacking():
        print(f"Left out: {', '.join(NEED_MACHINES)}. They need {lacking}.", flush=True)
    async with AsyncExitStack() as stack:
        running = await stack.enter_async_context(cluster(command=command, apart=not lacking))
        nc, other, admin = [
            await stack.enter_async_context(connected(running.server(user)))
            for user in ("dixit_host", "dixit_host", "admin")
        ]
        clients = [
            Client.on(way, "chaos", all_games=True, patience=_PATIENCE) for way in (nc, other)
        ]
        for url in running.gateways:
            clients.append(await stack.enter_async_context(Client.http(url, patience=_PATIENCE)))

        faults = Faults(running, nc, admin, asked.seed, asked.only or KINDS)
        making = asyncio.create_task(faults.make(asked.faults, asked.minutes))
        tournaments = asyncio.create_task(_hold_tournaments(nc, making))
        tables: list[Table] = []
        seeds, failures = itertools.count(asked.seed * 10**6), Counter[str]()

        async def play_on() -> None:
            while not making.done() or len(tables) < asked.games:
                tables.append(table := Table(clients, next(seeds), pace=2))
                try:
                    await table.play()
                except Exception as error:
                    failures[repr(error)[:200]] += 1
                    await asyncio.wait([making], timeout=5)

        players = [asyncio.create_task(play_on()) for _ in range(min(asked.games, asked.at_once))]
        try:
            await making
        except Exception:
            _show_nodes_errors(running)
            raise
        _, unfinished = await asyncio.wait([*players, tournaments], timeout=asked.patience)
        for task in unfinished:
            task.cancel()

        found = Counter[str]()
        held = []
        if tournaments in unfinished or tournaments.exception():
            print("A tournament did not reach its end.")
            found["stuck"] += 1
        else:
            held = tournaments.result()
        for id in held:
            for wrong in (await tournament.check(nc, id, _ENTRANTS, _ROUNDS)).faults:
                print(f"Tournament {id}: {wrong}")
                found["wrong_standings"] += 1
        for table in tables:
            found += await check(table, GameLog(nc), clients[0])
        if found or failures:
            _show_nodes_errors(running)
        print("Faults:", dict(faults.made))
        for failure, times in failures.items():
            print(f"{times} tables failed: {failure}")
        waits = (answered - sent for table in tables for sent, answered in table.waits)
        return {
            "games": len(tables),
            "commands": sum(len(table.told) for table in tables),
            "tournaments": len(held),
            "faults": faults.made.total(),
            "longest_wait_s": round(max(waits, default=0)),
            **{finding: found[finding] for finding in FINDINGS},
            "failed": failures.total(),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--games", type=int, default=200, help="at least this many")
    parser.add_argument("--at-once", type=int, default=60)
    parser.add_argument("--faults", type=int, default=56)
    parser.add_argument("--minutes", type=float, default=0, help="make faults at least this long")
    parser.add_argument("--only", choices=KINDS, action="append", help="only these faults")
    parser.add_argument("--patience", type=int, default=_PATIENCE, help="seconds to finish in")
    parser.add_argument("--no-guard", action="store_true", help="prove that the checker can fail")
    # A shell starts a job in the background with SIGINT ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    result = uvloop.run(run(parser.parse_args()))
    print(json.dumps(result))
    sys.exit(any(result[finding] for finding in (*FINDINGS, "failed")))


main()

"""`make bench-upgrade`: players' waits while a cluster is restarted or an instance is frozen.

The players and the checker are those of `make chaos`. The last line is JSON; any finding fails it.
"""

import argparse
import asyncio
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from functools import partial

import uvloop
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.server import connected
from dixit_bus.store.game_log import GameLog
from dixit_cli.commands.serve import SERVICES
from dixit_cli.supervisor.ports import free_port
from dixit_client import Client
from dixit_operator.monitoring.instances import ask_instances
from dixit_schemas.commit import Commit
from dixit_schemas.events import DeadlinePassed, DeadlineSet, GameEvent, GameStarted
from infra.bench.rig import is_ready, stopping
from infra.chaos.checker import FINDINGS, check
from infra.chaos.players import Table
from infra.cluster.local import DIXIT_HOST, Cluster, cluster, take_turns
from tests.support.waiting import eventually, until

# The runbook's order: those that read the log come before the one that writes new things to it.
_IN_TURN = ("deck", "scoring", "operator", "bots", "gateway", "game", "tournament", "club")
_FROZEN_SECONDS = 10
_BETWEEN_SECONDS = 2
_NGINX = """
daemon off; master_process off; pid nginx.pid; events {{ worker_connections 4096; }}
http {{
  access_log off; {scratch}
  upstream gateways {{ {gateways} }}
  server {{ listen 127.0.0.1:{port}; location / {{
    proxy_pass http://gateways; proxy_http_version 1.1; proxy_set_header Host $http_host;
    proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
  }} }}
}}
"""

Wait = tuple[float, float]
# Each step's kind and name, as it begins.
Steps = AsyncIterator[tuple[str, str]]


@contextmanager
def balancer(running: Cluster) -> Iterator[str]:
    port, folder = free_port(), running.folder
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    gateways = "".join(f"server {url.partition('//')[2]} max_fails=0;" for url in running.gateways)
    (folder / "nginx.conf").write_text(_NGINX.format(port=port, scratch=scratch, gateways=gateways))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with stopping(subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"])):
        url = f"http://127.0.0.1:{port}"
        until(partial(is_ready, url), "nginx")
        yield url


async def both_ready(running: Cluster, nc: Nats, service: str) -> bool:
    if service == "gateway":
        return await running.gateways_are_ready()
    return sum(one.ready for one in (await ask_instances(nc, [service]))[service]) == 2


async def upgrade(running: Cluster, nc: Nats, service: str, place: int) -> None:
    name = f"{service}-{place + 1}"
    (log := running.folder / f"{name}.log").touch()
    async with running.stopped(running.services[name], signal.SIGTERM):
        await asyncio.sleep(_BETWEEN_SECONDS)
        logged = ["sh", "-c", 'exec "$@" 2>"$0"', str(log), *DIXIT_HOST]
        running.start_service(service, place, logged)

    async def may_go_on() -> bool:
        return "ready, and starts once" in log.read_text() or await both_ready(running, nc, service)

    await eventually(may_go_on, name)


async def do_nothing(running: Cluster, nc: Nats) -> Steps:
    yield "calm", "nothing happens"
    await asyncio.sleep(10)


async def upgrade_services(running: Cluster, nc: Nats) -> Steps:
    for service, place in itertools.product(_IN_TURN, range(2)):
        if (name := f"{service}-{place + 1}") in running.services:
            yield "upgrade", name
            await upgrade(running, nc, service, place)
            await asyncio.sleep(_BETWEEN_SECONDS)


async def restart_nodes(running: Cluster, nc: Nats) -> Steps:
    for name, node in running.nodes.items():
        yield "upgrade", name
        async with running.stopped(node, signal.SIGUSR2):
            await asyncio.sleep(_BETWEEN_SECONDS)
        await running.until_whole()
        await asyncio.sleep(_BETWEEN_SECONDS)


async def freeze_instances(running: Cluster, nc: Nats) -> Steps:
    for name, instance in running.services.items():
        if (service := name[:-2]) in ("game", "deck", "scoring"):
            yield "frozen", name
            instance.signal(signal.SIGSTOP)
            try:
                await asyncio.sleep(_FROZEN_SECONDS)
            finally:
                instance.signal(signal.SIGCONT)
            await eventually(partial(both_ready, running, nc, service), name)
            await asyncio.sleep(_BETWEEN_SECONDS)


_PARTS = {
    "calm": do_nothing,
    "services": upgrade_services,
    "nodes": restart_nodes,
    "frozen": freeze_instances,
}


def news_waits(table: Table, commits: Sequence[Commit[GameEvent]]) -> Iterator[tuple[str, Wait]]:
    """From a move or a deadline until the table has heard what follows from it."""
    kind, since, deadline, started = "news", 0.0, 0.0, False
    for commit in commits:
        first = commit.events[0]
        if commit.cause:
            kind, since = "news", commit.time.timestamp()
        elif isinstance(first, DeadlinePassed) or (isinstance(first, DeadlineSet) and first.grace):
            kind, since = "deadline", deadline
        for event in commit.events:
            started |= isinstance(event, GameStarted)
            deadline = event.at.timestamp() if isinstance(event, DeadlineSet) else deadline
        if started and commit.last_number in table.heard:
            yield kind, (since, table.heard[commit.last_number])


async def run(at_once: int, parts: Sequence[str], old: str | None) -> dict[str, float]:
    command = [old] if old else DIXIT_HOST
    usage = subprocess.check_output([*command, "serve", "--help"], text=True)
    services = [service for service in SERVICES if service in usage]
    async with AsyncExitStack() as stack:
        running = await stack.enter_async_context(cluster(services, command=command))
        url = stack.enter_context(balancer(running))
        nc, other = [await stack.enter_async_context(connected(running.server())) for _ in "12"]
        clients = [Client.on(way, "bench", all_games=True) for way in (nc, other)]
        clients += 2 * [await stack.enter_async_context(Client.http(url))]
        for service in services:
            await eventually(partial(both_ready, running, nc, service), service)

        tables: list[Table] = []
        seeds, done = itertools.count(), asyncio.Event()

        async def play_on(place: int) -> None:
            await asyncio.sleep(5 * place / at_once)
            while not done.is_set():
                # The slow ones let deadlines pass.
                tables.append(table := Table(clients, next(seeds), pace=2 if place % 4 else 4.5))
                await table.play()

        begun: list[tuple[float, str, str]] = []
        async with asyncio.TaskGroup() as players:
            for place in range(at_once):
                players.create_task(play_on(place))
            await asyncio.sleep(10)
            for part in parts:
                begun += [(time.time(), *step) async for step in _PARTS[part](running, nc)]
            begun.append((time.time(), "", ""))
            done.set()

        log, found = GameLog(nc), Counter[str]()
        waits = [("move", wait) for table in tables for wait in table.waits]
        for table in tables:
            found += await check(table, log, clients[0])
            waits += news_waits(table, [log.decode(one) for one in await log.read(str(table.game))])

    result = Counter[str](games=len(tables), **Counter(f"{what}_count" for what, _ in waits))
    for (start, kind, name), (end, _, _) in itertools.pairwise(begun):
        longest = {"move": 0.0, "news": 0.0, "deadline": 0.0}
        for what, (since, over) in waits:
            if start <= over < end:
                longest[what] = max(longest[what], round(over - since, 2))
        print(f"{time.strftime('%X', time.localtime(start))} {kind:8} {name:16}", longest)
        result |= {f"{kind}_longest_{what}_s": seconds for what, seconds in longest.items()}
    return {**result, **{finding: found[finding] for finding in FINDINGS}}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--at-once", type=int, default=60, help="games")
    parser.add_argument(
        "--parts", nargs="+", choices=_PARTS, default=list(_PARTS), help="may be repeated"
    )
    parser.add_argument("--from", dest="old", metavar="PROGRAM", help="an earlier dixit-host")
    os.environ.update(DIXIT_RATE_LIMIT="off", DIXIT_BOT_MODEL="off", DIXIT_BOT_PACE="0")
    take_turns()
    figures = uvloop.run(run(**vars(parser.parse_args())))
    print(json.dumps(figures))
    sys.exit(any(figures[finding] for finding in FINDINGS))

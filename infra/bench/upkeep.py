"""What upkeep costs as history grows: purging a game, and backup, restore and rebuild.

python -m infra.bench.upkeep 1000 10000
"""

import asyncio
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from msgspec import json

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog, archive_subject, packed
from dixit_schemas.ids import derived_id
from infra.bench.rig import DIXIT_HOST
from tests.support.hosts import environment
from tests.support.nats import LocalNats
from tests.support.table import Table

PURGES = 100
SIDE_BY_SIDE = 200


def whole_game() -> list[bytes]:
    table = Table(players=5)
    while table.game.phase != "ended":
        table.play_round()
    return [json.encode(commit) for commit in table.commits]


def measured(*arguments: object) -> str:
    command = [*DIXIT_HOST, *map(str, arguments)]
    process = subprocess.Popen(command, env=environment(), stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    return f"{arguments[0]} {used.ru_utime + used.ru_stime:.1f} s CPU, {used.ru_maxrss >> 10} MB"


def cpu_seconds(pid: int) -> float:
    """Linux only. Unlike the time on the clock, it hardly depends on what else is running."""
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def purging(log: GameLog, server: int, games: int, commits: list[bytes]) -> str:
    """With every game still in the log, as if the janitor had never run."""
    subjects = [log.subject(derived_id(str(number))) for number in range(games)]
    for start in range(0, games, SIDE_BY_SIDE):
        for data in commits:
            for subject in subjects[start : start + SIDE_BY_SIDE]:
                await log.stream.nc.publish(subject, data)
            await log.stream.nc.request(subjects[start], data, 60)
    purged, before = subjects[:: max(1, games // PURGES)], cpu_seconds(server)
    for subject in purged:
        await log.stream.purge(subject)
    each = (cpu_seconds(server) - before) / len(purged)
    await log.stream.purge(">")
    return f"purge {1000 * each:.1f} ms of the server's CPU"


async def run(games: int, folder: Path) -> None:
    commits, file = whole_game(), folder / "backup.gz"
    with closing(LocalNats(folder / "old")) as old, closing(LocalNats(folder / "new")) as new:
        async with connected(Server(old.url)) as nc:
            await layout.prepare(nc)
            log = GameLog(nc)
            found = [await purging(log, old.process.pid, games, commits)]
            whole = packed(b"\n".join(commits))
            for number in range(games):
                subject = archive_subject(derived_id(str(number)))
                await log.archive.append(subject, whole)
        found.append(measured("backup", file, "--nats", old.url))
        found.append(measured("restore", file, "--nats", new.url))
    stored = games * sum(map(len, commits))
    print(f"{games} games of {len(commits)} commits, {stored / 1e6:.0f} MB:", "; ".join(found))


if __name__ == "__main__":
    for size in sys.argv[1:] or ["1000", "10000"]:
        with tempfile.TemporaryDirectory() as scratch:
            asyncio.run(run(int(size), Path(scratch)))

"""`make power-cut`: cut a busy host's power, start it again, and look for all that it accepted.

Then the same with --no-fsync, which must lose something, and say so. The last line is JSON.
"""

import argparse
import asyncio
import json
import random
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import uvloop

from dixit_bus.jetstream.server import connected
from dixit_cli.supervisor.embedded import LOG
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.store import Store
from dixit_client import Client
from infra.bench.rig import Running, dixit_host
from infra.power_cut.disks import Disk, make_disk
from infra.power_cut.users import Users

# Long enough for a host to answer what it had not synced, if it would.
_LAST_ANSWERS_SECONDS = 0.3


async def use_until_cut(host: Running, disk: Disk, users: Users, asked: argparse.Namespace) -> None:
    async with Client.http(host.url) as client:
        enough = len(users.moves) + asked.moves
        work = [users.organise(client), *(users.play(client) for _ in range(asked.tables))]
        tasks = list(map(asyncio.create_task, work))
        try:
            while len(users.moves) < enough:
                done, _ = await asyncio.wait(tasks, timeout=0.1)
                for task in done:
                    task.result()
            await users.operate(client)
            await asyncio.sleep(random.uniform(0, 0.2))

            family = [parent := psutil.Process(host.process.pid), *parent.children(recursive=True)]
            disk.cut()
            await asyncio.sleep(_LAST_ANSWERS_SECONDS)
            kill(family)
        except Exception:
            print(*(disk.folder / LOG).read_text().splitlines()[-30:], sep="\n", file=sys.stderr)
            raise
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


def kill(family: list[psutil.Process]) -> None:
    """All are frozen first, so that none sees another's end and tidies up."""
    for act in psutil.Process.suspend, psutil.Process.kill:
        for process in family:
            with suppress(psutil.NoSuchProcess):
                act(process)
    for process in family:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                time.sleep(0.01)


async def trial(asked: argparse.Namespace, cuts: int, fsync: str) -> dict[str, Any]:
    made = lost = Counter[str]()
    with (
        TemporaryDirectory(prefix="dixit-") as scratch,
        closing(make_disk(Path(scratch), asked.traced)) as disk,
    ):
        users = Users(Path(scratch), disk.folder)
        variables = disk.variables | {"DIXIT_FSYNC": fsync, "DIXIT_BOT_MODEL": "off"}
        for cut in range(cuts + 1):
            with dixit_host(disk.folder, **variables) as host:
                async with connected(host.nats) as nc:
                    made, lost = await users.check(nc, host.nats.shown)
                if cut:
                    print(
                        f"Cut {cut}, DIXIT_FSYNC={fsync}: {lost.total()} of {made.total()} lost.",
                        flush=True,
                    )
                if cut == cuts or lost.total():
                    break
                await use_until_cut(host, disk, users, asked)
            disk.come_back()
        reported = len(Store(Folder(disk.folder)).record.losses)
    return {"disk": disk.name, "cuts": cut, "accepted": made, "lost": +lost, "reported": reported}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cuts", type=int, default=5)
    parser.add_argument("--tables", type=int, default=10)
    parser.add_argument("--moves", type=int, default=300, help="at least, before each cut")
    parser.add_argument("--traced", action="store_true", help="use strace, and no loop device")
    asked = parser.parse_args()
    synced = uvloop.run(trial(asked, asked.cuts, "always"))
    unsynced = uvloop.run(trial(asked, 1, "off"))
    print(json.dumps({"synced": synced, "unsynced": unsynced}))
    if synced["lost"]:
        sys.exit("The host lost something that it had accepted.")
    if not (unsynced["lost"] and unsynced["reported"]):
        sys.exit("With --no-fsync, the cut must lose something, and the host must say so.")


main()

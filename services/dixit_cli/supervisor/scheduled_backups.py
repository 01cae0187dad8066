"""Backing a running host up, again and again, each time in a process of its own."""

import asyncio
import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.runtime.retry import retry
from dixit_cli.options import Target, environment_for
from dixit_operator.backup.rotation import Rotation
from dixit_operator.monitoring.trouble import Troubles

_LOOK_SECONDS = 60
_SECONDS_AFTER_A_FAILURE = 600


@dataclass(frozen=True)
class Schedule:
    folder: Path
    seconds: int
    keep: int


async def keep_backing_up(nc: Nats, target: Target, schedule: Schedule, troubles: Troubles) -> None:
    """The folder says when one is due, so restarts neither skip nor repeat any."""
    rotation = await retry(lambda: Rotation.of(nc, schedule.folder))
    while True:
        latest, pause = await asyncio.to_thread(rotation.latest), _LOOK_SECONDS
        if latest is None or abs(now() - latest) >= timedelta(seconds=schedule.seconds):
            if failure := await _back_up(target, schedule):
                troubles.begin("backup", f"The backup has failed. {failure}")
                pause = _SECONDS_AFTER_A_FAILURE
            else:
                troubles.end("backup")
        await asyncio.sleep(min(pause, schedule.seconds))


async def _back_up(target: Target, schedule: Schedule) -> str | None:
    command = ["backup", str(schedule.folder), f"--keep={schedule.keep}"]
    host = environment_for(target.given) if target.given else {}
    process = await asyncio.create_subprocess_exec(
        *("nice", sys.executable, "-P", "-m", "dixit_cli", *command),
        env=os.environ | host | {"DIXIT_DATA": str(target.folder.path)},
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        _, complaint = await process.communicate()
    finally:
        with suppress(ProcessLookupError):
            process.terminate()
        await process.wait()
    if not process.returncode:
        return None
    # What follows the error's first line may name games, and a game's id is its invitation.
    said = complaint.decode(errors="replace").partition("Error: ")[2].partition("\n")[0]
    return said or f"Its exit code was {process.returncode}."

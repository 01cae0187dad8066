"""Keeping the search nearly up to date, so that whoever asks it has little to wait for.

The work is done by a process of low priority, which lasts only as long as there is any.
"""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.server import Server
from dixit_bus.projection.rows import build_of
from dixit_bus.store.game_log import GameLog
from dixit_cli.options import environment_for
from dixit_cli.supervisor.children import Child
from dixit_cli.supervisor.folder import SEARCH, Folder

_LOOK_SECONDS = 60
# Fewer cost a search less than they would cost a process to start.
_COMMITS_BEHIND = 1_000


class Mark(NamedTuple):
    """What has happened to the stored games. An archived game has left the log, or was restored."""

    build: str
    commits: int
    archived: int
    removed: int


async def keep_search_up(nc: Nats, server: Server, folder: Folder) -> None:
    done = None
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        with suppress(Unavailable):
            done = await catch_up_if_due(nc, server, folder, done)


async def catch_up_if_due(
    nc: Nats, server: Server, folder: Folder, done: Mark | None
) -> Mark | None:
    """Returns how far the search has been brought. One that fails says so, and counts as done."""
    log = GameLog(nc)
    live, archive = await log.stream.state(), await log.archive.state()
    mark = Mark(
        await build_of(nc, SEARCH), live.last_seq, archive.last_seq, live.removed + archive.removed
    )
    if not _is_due(mark, done, folder.path / SEARCH):
        return done
    command = ["nice", sys.executable, "-P", "-m", "dixit_cli.searching"]
    variables = environment_for(server) | {"DIXIT_DATA": str(folder.path)}
    child = Child("The search", command, variables)
    try:
        while child.alive:
            await asyncio.sleep(0.1)
    finally:
        await child.stop()
    return mark


def _is_due(mark: Mark, done: Mark | None, search: Path) -> bool:
    if not search.exists():
        return mark.commits >= _COMMITS_BEHIND or mark.archived > 0
    if done is None or mark._replace(commits=done.commits) != done:
        return True
    return abs(mark.commits - done.commits) >= _COMMITS_BEHIND

"""Opening the search: complete, whoever last wrote it and whatever has happened since."""

import asyncio
import fcntl
import os
import shutil
import sqlite3
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError

from dixit_bus.connection import Connection
from dixit_bus.errors import SetupError
from dixit_bus.projection.checkpoint import Checkpoint, holds, sources_of
from dixit_bus.projection.rows import build_of
from dixit_bus.runtime.retry import retry
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.last_restore import last_restore
from dixit_operator.search.catching_up import CatchingUp, Report
from dixit_operator.search.database import Database, Progress, remove

T = TypeVar("T")

NAME = "search"
# Change it when the same logs would give other rows.
VERSION = "1"

# The host stops at half of this, and the search must not be why.
_LEAST_FREE_BYTES = 64 * 2**20
_OUTAGE_SECONDS = 10
_LOOK_SECONDS = 0.02


async def ask(
    nc: Connection, folder: Path, question: Callable[[Database], T], report: Report = lambda _: None
) -> T:
    """The answer covers all that was stored before this call. A damaged file is made again."""
    attempt = partial(_ask, nc, folder, question, report)
    try:
        try:
            return await retry(partial(attempt, afresh=False), _OUTAGE_SECONDS)
        except sqlite3.OperationalError:
            raise
        except (sqlite3.DatabaseError, DecodeError, UnicodeError, zlib.error):
            return await attempt(afresh=True)
    except (sqlite3.Error, OSError) as error:
        raise SetupError(f"Cannot keep the search in {folder} ({error}).") from error


async def _ask(
    nc: Connection, folder: Path, question: Callable[[Database], T], report: Report, afresh: bool
) -> T:
    with ExitStack() as stack:
        async with _alone(folder, report) as report_to_all:
            if afresh:
                remove(folder)
            database, progress = await _open(nc, folder, stack)
            await CatchingUp(nc, database, progress).run(report_to_all)
        # What another process writes from now on does not show in the answer.
        database.sql.execute("BEGIN")
        return question(database)


async def _open(nc: Connection, folder: Path, stack: ExitStack) -> tuple[Database, Progress]:
    """The file as it is, if that still means anything, and else an empty one."""
    first = Checkpoint(VERSION, await build_of(nc, NAME), await last_restore(nc))
    database = stack.enter_context(closing(Database(folder)))
    if (progress := database.progress()) and progress.checkpoint.build == first.build:
        sources = sources_of(GameLog(nc))
        if await holds(progress.checkpoint, VERSION, first.restored, sources):
            return database, progress
    database.close()
    remove(folder)
    database = stack.enter_context(closing(Database(folder)))
    database.create(progress := Progress(first))
    return database, progress


@asynccontextmanager
async def _alone(folder: Path, report: Report) -> AsyncIterator[Report]:
    """One process writes at a time. In the lock, it tells those who wait how far it is."""
    path = folder / "lock"
    while True:
        # An erasure or the operator may remove the folder at any time.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        try:
            if _take(lock, path):
                yield partial(_before_a_batch, folder, lock, report)
                return
            report(_share_in(lock))
        finally:
            os.close(lock)
        await asyncio.sleep(_LOOK_SECONDS)


def _take(lock: int, path: Path) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(lock), path.stat())
    except (BlockingIOError, FileNotFoundError):
        return False


def _before_a_batch(folder: Path, lock: int, report: Report, share: float) -> None:
    if shutil.disk_usage(folder).free < _LEAST_FREE_BYTES:
        raise OSError("the disk is nearly full")
    os.pwrite(lock, f"{share:.4f}".encode(), 0)
    report(share)


def _share_in(lock: int) -> float:
    try:
        return float(os.pread(lock, 6, 0))
    except ValueError:
        return 0

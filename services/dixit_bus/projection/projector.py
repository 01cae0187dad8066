"""Keeping a projection up with its logs.

A projection is told which stream has changed, never how. It reads that stream and replaces what it
had made of it, so a repeat, a crash before the checkpoint or a second instance does no harm.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import Any

import structlog
from msgspec import DecodeError, json
from msgspec.structs import replace

from dixit_bus.chance import random_hex
from dixit_bus.connection import Connection
from dixit_bus.errors import Conflict, Unavailable, Unreadable
from dixit_bus.jetstream.pull import id_in
from dixit_bus.jetstream.stream import Stream
from dixit_bus.projection.checkpoint import (
    Checkpoint,
    Position,
    Source,
    holds,
    position_of,
    sources_of,
)
from dixit_bus.projection.rows import PREFIX, discard
from dixit_bus.runtime.retry import retry
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store import layout
from dixit_bus.store.last_restore import last_restore
from dixit_bus.store.log import Log
from dixit_schemas.ids import GAME_ID

_STREAMS_A_CHECKPOINT = 500
# Commits come in bursts, and each checkpoint is a write to the disk.
_GATHER_SECONDS = 0.5
_log = structlog.get_logger()


class Projection(ABC):
    """Change `version` when the same logs would give other rows. `logs` are read in their order."""

    name: str
    version: str
    logs: Sequence[Log[Any]]

    @abstractmethod
    async def project(self, log: Log[Any], id: str) -> None:
        """Bring what is made of this stream up to the log's end. It may have been deleted."""

    @abstractmethod
    def forget(self) -> None:
        """Drop what is in memory: the rows that it came from have been discarded."""


class Projector:
    def __init__(self, nc: Connection, projection: Projection) -> None:
        self._nc = nc
        self._projection = projection
        self._sources = [source for log in projection.logs for source in sources_of(log)]
        self._store = Stream(nc, layout.PROJECTIONS)
        self._subject = f"{PREFIX}.{projection.name}.checkpoint"
        self._build: str | None = None
        self._due = asyncio.Event()
        self._wanted = asyncio.Event()
        self._next_pass = asyncio.Event()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with aclosing(Tasks()) as tasks:
            tasks.see_through(self._keep_up)
            for source in self._sources:
                tasks.see_through(partial(self._listen, source))
            yield

    async def caught_up(self) -> None:
        """Wait until the projection shows all that was stored before this call."""
        self._due.set()
        self._wanted.set()
        await self._next_pass.wait()

    async def _listen(self, source: Source) -> None:
        in_reach = False

        def note(pending: int | None) -> None:
            nonlocal in_reach
            # The server may have come back with another history.
            if pending is not None and not in_reach:
                self._due.set()
            in_reach = pending is not None

        start = await retry(source.stream.last_sequence) + 1
        async with aclosing(source.stream.follow([source.pattern], start, note)) as batches:
            async for _ in batches:
                self._due.set()

    async def _keep_up(self) -> None:
        self._due.set()
        while True:
            await self._due.wait()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._wanted.wait(), _GATHER_SECONDS)
            self._due.clear()
            self._wanted.clear()
            this_pass, self._next_pass = self._next_pass, asyncio.Event()
            while True:
                # Another instance has moved the checkpoint, or it has been discarded.
                with suppress(Conflict):
                    await retry(self._pass)
                    break
            this_pass.set()

    async def _pass(self) -> None:
        checkpoint, written = await self._checkpoint()
        if self._build not in (None, checkpoint.build):
            self._projection.forget()
        self._build = checkpoint.build
        for source in self._sources:
            end = await source.stream.last_sequence()
            while (position := checkpoint.position(source)).sequence < end:
                ids, position = await _changed(source, position, end)
                for id in ids:
                    await self._project(source, id)
                positions = checkpoint.positions | {source.stream.name: position}
                checkpoint = replace(checkpoint, positions=positions)
                written = await self._store.append(self._subject, json.encode(checkpoint), written)

    async def _checkpoint(self) -> tuple[Checkpoint, int]:
        """One that holds, or else the first of a rebuild, with the sequence of its message."""
        name, version = self._projection.name, self._projection.version
        restored = await last_restore(self._nc)
        try:
            if stored := await self._store.last(self._subject):
                found = json.decode(stored.data, type=Checkpoint)
                if await holds(found, version, restored, self._sources):
                    return found, stored.sequence
        except (Unreadable, DecodeError):
            # Only purging the whole stream removes a damaged message.
            await discard(self._nc)
        _log.info("building a projection", projection=name)
        await self._store.purge(f"{PREFIX}.{name}.>")
        first = Checkpoint(version, random_hex(8), restored)
        return first, await self._store.append(self._subject, json.encode(first), after=0)

    async def _project(self, source: Source, id: str) -> None:
        try:
            await self._projection.project(source.log, id)
        except Unavailable:
            raise
        except Exception:
            # It stops alone, and is tried again at its next change or the next rebuild.
            _log.exception("a stream was left out", projection=self._projection.name, stream=id)


async def _changed(source: Source, after: Position, end: int) -> tuple[list[str], Position]:
    """The next streams that have a message after that position, and the position after them."""
    ids: dict[str, None] = {}
    last = None
    async with aclosing(source.stream.scan(source.pattern, after.sequence + 1)) as messages:
        async for last in messages:
            if GAME_ID.fullmatch(id := id_in(last.subject)):
                ids[id] = None
            if len(ids) == _STREAMS_A_CHECKPOINT or last.sequence >= end:
                break
    return list(ids), position_of(last) if last else Position(end)

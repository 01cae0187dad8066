"""The log of games, with the archive behind it. Read games only through this."""

import asyncio
import gzip
import zlib
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from msgspec import json
from nats.aio.client import Client as Nats

from dixit_bus.errors import Conflict, Unavailable, Unreadable
from dixit_bus.jetstream.pull import Stored, id_in
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_bus.store.deletions import Deletions
from dixit_bus.store.index import Index
from dixit_bus.store.log import Log, partition
from dixit_bus.store.snapshots import Snapshots
from dixit_schemas.commit import Commit
from dixit_schemas.events import GameEvent
from dixit_schemas.ids import GameId

GAME_COMMITS = json.Decoder(Commit[GameEvent])
# Archived commits are given sequences from here on. No guarded append can ever match one.
ARCHIVED = 2**62

# A game is slow when its commits are spread among this many of other games.
SLOW_SPREAD = 20_000

ARCHIVE_PREFIX = "dixit.archive.game"
_FENCE = f"{ARCHIVE_PREFIX}.fence.fence"


class GameLog(Log[GameEvent]):
    """An archived game is one message: its commits, unchanged, one to a line, gzipped."""

    def __init__(self, nc: Nats) -> None:
        super().__init__(Stream(nc, layout.GAMES), "dixit.log.game", GAME_COMMITS)
        self.archive = Stream(nc, layout.ARCHIVE)
        self.snapshots = Snapshots(nc, self.stream)
        self.index = Index(nc)
        self.deletions = Deletions(nc)

    async def last(self, id: str) -> Stored | None:
        # A game enters the archive before it leaves the log, so this order cannot miss it.
        return await super().last(id) or next(reversed(await self._archived(id)), None)

    async def exists(self, id: GameId) -> bool:
        """Raises if the game is damaged or lost. For a new id it looks no further than it must."""
        if await self.stream.last_readable(self.subject(id)):
            return True
        traces = self.archive.last_readable(archive_subject(id)), self.index.peek(id)
        if not any(await asyncio.gather(*traces)):
            return False
        await self.refuse_if_lost(id)
        return await self.last(id) is not None

    async def between(self, start: int, last: Stored) -> AsyncGenerator[Stored, None]:
        if last.sequence >= ARCHIVED:
            for stored in await self._archived(id_in(last.subject)):
                if stored.sequence >= start:
                    yield stored
            return
        if last.sequence - start > SLOW_SPREAD:
            for stored in await self.snapshots.get(last):
                if start <= stored.sequence <= last.sequence:
                    yield stored
                    start = stored.sequence + 1
            if start > last.sequence:
                return
        async with aclosing(super().between(start, last)) as messages:
            async for stored in messages:
                yield stored

    async def read(self, id: str, start: int = 1) -> list[Stored]:
        """All of a game, or nothing. Its index entry's `first_sequence` is a quick `start`."""
        return await self._archived(id) or await super().read(id, start)

    async def read_quickly(self, id: GameId) -> list[Stored]:
        """From where the index says that the game begins, or else from the log's start."""
        if entry := await self.index.peek(id):
            # The index is only a cache, and the game may be archived as it is read.
            with suppress(Unavailable, Unreadable):
                found = await self.read(id, entry.first_sequence)
                if found and self.decode(found[0]).number == 1:
                    return found
        return await self.read(id)

    async def take_snapshot(self, id: GameId, start: int) -> None:
        """If the game is a slow one."""
        last = await super().last(id)
        if last and last.sequence - start > SLOW_SPREAD:
            commits = [stored async for stored in self.between(start, last)]
            # Only what has been read as commits may stand in for the log.
            if min(self.decode(stored).number for stored in commits) == 1:
                await self.snapshots.put(commits)

    async def is_archived(self, id: GameId) -> bool:
        return await self.archive.last(archive_subject(id)) is not None

    async def events_lost(self, id: GameId) -> range:
        """Those that the index knows to have been published, and that the store no longer has."""
        entry = await self.index.peek(id)
        if entry is None or not entry.published:
            return range(0)
        last = await self.last(id)
        lost = range((self.decode(last).last_number if last else 0) + 1, entry.published + 1)
        return range(0) if lost and await self.deletions.has(id) else lost

    async def refuse_if_lost(self, id: GameId) -> None:
        """For a game that seems not to exist."""
        if 1 not in await self.events_lost(id):
            return
        await self.stream.wait_out_stale_reads()
        if 1 in await self.events_lost(id):
            raise Unreadable(f"game {id} is in the index, but its log has been lost")

    async def move_to_archive(self, id: GameId, start: int = 1) -> bool:
        """For a game that can take no more commits. Safe to repeat after a crash at any step.

        False if it stays in the log: it does not fit one message, or its copy does not read back.
        """
        while True:
            end = await self.archive.last_sequence()
            stored = await super().read(id, start)
            if not stored or stored[-1].sequence >= ARCHIVED:
                return True
            if await self.archive.last_readable(archive_subject(id)):
                break
            lines = b"\n".join(message.data for message in stored)
            whole = self.decode(stored[0]).number == 1 and lines.count(b"\n") == len(stored) - 1
            if not whole or len(lines) > self.stream.nc.max_payload - 1024:
                return False
            # The guard fails if the game has been deleted since it was read. See `delete`.
            with suppress(Conflict):
                await self.archive.append_at_end(archive_subject(id), packed(lines), end)
                break
        copy = {message.data for message in await self._archived(id)}
        if not copy.issuperset(message.data for message in stored):
            return False
        await self.snapshots.remove(self.subject(id))
        await self.stream.purge(self.subject(id), up_to=stored[-1].sequence)
        return True

    async def delete(self, id: GameId) -> None:
        """From the log and the archive. The index and the chat are the caller's to clear."""
        await self.snapshots.remove(self.subject(id))
        await self.stream.purge(self.subject(id))
        # Moving the archive's end stops a janitor who has read the game from storing it now.
        await self.archive.append(_FENCE, b"")
        await self.archive.purge(_FENCE)
        await self.archive.remove(archive_subject(id))

    async def _archived(self, id: GameId) -> list[Stored]:
        whole = await self.archive.last(archive_subject(id))
        lines = unpacked(whole.data).split(b"\n") if whole else []
        subject = self.subject(id)
        return [Stored(subject, ARCHIVED + place, line) for place, line in enumerate(lines)]


def archive_subject(id: GameId) -> str:
    return f"{ARCHIVE_PREFIX}.{partition(id)}.{id}"


def packed(lines: bytes) -> bytes:
    """The server looks at every block of the archive when it starts, so its size matters."""
    return gzip.compress(lines, compresslevel=6, mtime=0)


def unpacked(message: bytes) -> bytes:
    """A damaged message stays as it is: it is then no commit, and stops its game alone."""
    try:
        return gzip.decompress(message)
    except (gzip.BadGzipFile, zlib.error, EOFError):
        return message

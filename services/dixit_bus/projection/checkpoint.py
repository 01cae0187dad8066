"""How far a projection has read, and whether that still means anything."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Struct

from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store.game_log import ARCHIVE_PREFIX, GameLog
from dixit_bus.store.log import Log


class Source(NamedTuple):
    """A JetStream stream that holds some of a log."""

    log: Log[Any]
    stream: Stream
    pattern: str


def sources_of(log: Log[Any]) -> list[Source]:
    """A game may be played and archived while nobody reads, so the archive is a source too."""
    live = Source(log, log.stream, f"{log.prefix}.*.*")
    if isinstance(log, GameLog):
        return [live, Source(log, log.archive, f"{ARCHIVE_PREFIX}.*.*")]
    return [live]


class Position(Struct, frozen=True):
    """`digest` is that of the message at `sequence`, if there was one."""

    sequence: int = 0
    digest: str | None = None


class Checkpoint(Struct, frozen=True):
    """`build` is drawn afresh for each rebuild. `positions` are by the source's stream."""

    version: str
    build: str
    restored: datetime | None
    positions: dict[str, Position] = {}

    def position(self, source: Source) -> Position:
        return self.positions.get(source.stream.name, Position())


def position_of(stored: Stored) -> Position:
    return Position(stored.sequence, hashlib.sha256(stored.data).hexdigest()[:16])


async def holds(
    checkpoint: Checkpoint, version: str, restored: datetime | None, sources: Iterable[Source]
) -> bool:
    """Whether this code, on the history that is stored now, would have made the same rows."""
    if (checkpoint.version, checkpoint.restored) != (version, restored):
        return False
    for source in sources:
        if await _has_gone_back(source, checkpoint.position(source)):
            return False
    return True


async def _has_gone_back(source: Source, position: Position) -> bool:
    """After a lost tail, sequences are used again. A message that is only missing was deleted."""
    if await source.stream.last_sequence() < position.sequence:
        return True
    stored = await source.stream.at(position.sequence) if position.digest else None
    return stored is not None and position_of(stored) != position

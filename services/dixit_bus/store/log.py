"""An event log: one subject per game or tournament, one commit per message."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import lru_cache
from typing import Generic, TypeVar

from msgspec import DecodeError, Struct, json

from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.shared_syncs import SharedSyncs
from dixit_bus.jetstream.stream import Stream
from dixit_schemas.commit import FORMAT, Commit

E = TypeVar("E")

PARTITIONS = 256


@lru_cache(maxsize=2**14)
def partition(id: str) -> int:
    """FNV-1a, as in the `partition` function of NATS subject mapping. Fixed for good."""
    hashed = 0x811C9DC5
    for byte in id.encode():
        hashed = (hashed ^ byte) * 0x01000193 & 0xFFFFFFFF
    return hashed % PARTITIONS


class _Format(Struct):
    format: int


def decode_commit(decoder: json.Decoder[Commit[E]], data: bytes) -> Commit[E]:
    try:
        commit = decoder.decode(data)
        format = commit.format
    except (DecodeError, UnicodeError) as error:
        try:
            format = json.decode(data, type=_Format).format
        except (DecodeError, UnicodeError):
            format = FORMAT
        if format <= FORMAT:
            raise Unreadable(f"not a commit ({error})") from error
    if format > FORMAT:
        raise Unreadable(f"a commit has format {format}, which needs a later release")
    if not commit.events:
        raise Unreadable("a commit has no events")
    return commit


class Log(Generic[E]):
    """Ids must have been validated: they become part of a subject."""

    def __init__(self, stream: Stream, prefix: str, decoder: json.Decoder[Commit[E]]) -> None:
        self.stream = stream
        self.prefix = prefix
        # Each is told of every commit that is stored through this object.
        self.listeners: list[Callable[[Stored, Commit[E]], None]] = []
        self._decoder = decoder
        self._syncs = SharedSyncs(stream)

    def subject(self, id: str) -> str:
        return f"{self.prefix}.{partition(id)}.{id}"

    def decode(self, stored: Stored) -> Commit[E]:
        try:
            return decode_commit(self._decoder, stored.data)
        except Unreadable as error:
            raise Unreadable(f"message {stored.sequence}: {error}") from error

    @property
    def connection(self) -> int:
        """It changes with each reconnection. The server may have come back with another history."""
        return int(self.stream.nc.stats["reconnects"])

    async def append(self, id: str, commit: Commit[E], after: int) -> int:
        """`after` is the sequence that the decision was made on, or 0 for a new log."""
        return (await self.store(id, commit, after)).sequence

    async def store(self, id: str, commit: Commit[E], after: int) -> Stored:
        subject, data = self.subject(id), json.encode(commit)
        stored = Stored(subject, await self._syncs.append(subject, data, after), data)
        for listener in self.listeners:
            listener(stored, commit)
        return stored

    async def has(self, stored: Stored) -> bool:
        return await self.stream.at(stored.sequence) == stored

    async def last(self, id: str) -> Stored | None:
        return await self.stream.last(self.subject(id))

    async def between(self, start: int, last: Stored) -> AsyncGenerator[Stored, None]:
        """The messages of one log from sequence `start` up to and including `last`."""
        # A start from the index may lie past the end. The caller then finds a gap.
        start = min(start, last.sequence)
        async with aclosing(self.stream.scan(last.subject, start)) as messages:
            async for stored in messages:
                if stored.sequence >= last.sequence:
                    yield last
                    return
                yield stored
        raise Unavailable("the log could not be read to its end")

    async def read(self, id: str, start: int = 1) -> list[Stored]:
        """All of one log, or nothing if there is none. No commit may lie before `start`."""
        last = await self.last(id)
        return [stored async for stored in self.between(start, last)] if last else []

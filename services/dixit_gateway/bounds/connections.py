"""A gateway's connections, and the bytes that wait in them, counted for each caller."""

import asyncio
import resource
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, cast

MOST_FOR_ONE = 2_000
BYTES_FOR_ONE = 24 * 2**20
UNREAD_SECONDS = 60

# A move is smaller than this, and so gets through although its neighbours hold all the bytes.
_SMALL_BYTES = 8 * 1024
# For the pages' files, the workers, NATS, and connections that are accepted before they are seen.
_SPARE_FILES = 200


def raise_file_limit() -> int:
    """Each connection is an open file. macOS names no limit, and yet refuses a high one."""
    now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (most, 65_536, 10_240):
        with suppress(ValueError, OSError):
            if now <= wanted < 2**31:
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                return wanted
    return now if now > 0 else 2**31


@dataclass
class _Share:
    """`idle` are in the order in which they fell idle."""

    idle: dict["Connection", None] = field(default_factory=dict)
    busy: dict["Connection", None] = field(default_factory=dict)
    held: int = 0

    def __len__(self) -> int:
        return len(self.idle) + len(self.busy)


class Connections:
    """`caller_at` gives the caller at a peer's address, or None for a proxy, which has many."""

    def __init__(self, files: int, limited: bool, caller_at: Callable[[str], str | None]) -> None:
        self.caller_at = caller_at
        self._limited = limited
        self._most = max(files - _SPARE_FILES, files // 2)
        self._count = 0
        self._shares: dict[str | None, _Share] = {}

    def add(self, connection: "Connection") -> None:
        share = self._shares.setdefault(connection.caller, _Share())
        (share.busy if connection.busy else share.idle)[connection] = None
        share.held += connection.held
        self._count += 1
        if self._limited and connection.caller and len(share) > MOST_FOR_ONE:
            next(iter(share.idle), connection).cut()
        elif self._count > self._most:
            largest = max(self._shares.values(), key=len)
            spare = (other for other in largest.idle if other is not connection)
            newest = connection if largest is share else next(reversed(largest.busy), connection)
            next(spare, newest).cut()

    def remove(self, connection: "Connection") -> None:
        share = self._shares[connection.caller]
        del (share.busy if connection.busy else share.idle)[connection]
        share.held -= connection.held
        self._count -= 1
        if not share:
            del self._shares[connection.caller]

    def hold(self, connection: "Connection", more: int) -> bool:
        """False if that is more than its caller may have waiting."""
        share = self._shares[connection.caller]
        share.held += more
        within = share.held <= BYTES_FOR_ONE or connection.held <= _SMALL_BYTES
        return within or more <= 0 or not (self._limited and connection.caller)


class Connection(asyncio.Protocol):
    """What is counted of a connection, whatever it speaks."""

    def __init__(
        self, connections: Connections, caller: str | None = None, busy: bool = False
    ) -> None:
        self.connections = connections
        self.caller = caller
        self.busy = busy
        self._wire: asyncio.Transport | None = None
        self._received = self._unsent = self._queued = 0
        self._stalled: asyncio.TimerHandle | None = None

    @property
    def held(self) -> int:
        """Bytes received and not yet dealt with, or sent and not yet taken."""
        return self._received + self._unsent

    @contextmanager
    def queueing(self, size: int) -> Iterator[None]:
        """Bytes that are kept elsewhere until they are written. They count if writing stalls."""
        self._queued = size
        try:
            yield
        finally:
            self._queued = 0

    def dealt_with(self, size: int) -> None:
        self._hold(max(self._received - size, 0), self._unsent)

    def cut(self) -> None:
        if wire := self._wire:
            self._forget()
            wire.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._wire = cast(asyncio.Transport, transport)
        self.connections.add(self)

    def connection_lost(self, exc: Any) -> None:
        self._forget()
        super().connection_lost(exc)

    def pause_writing(self) -> None:
        super().pause_writing()
        self._watch_reader(None)

    def resume_writing(self) -> None:
        super().resume_writing()
        self._hold(self._received, 0)
        if self._stalled:
            self._stalled.cancel()

    def _took(self, size: int) -> None:
        self._hold(self._received + size, self._unsent)

    def _watch_reader(self, before: int | None) -> None:
        unsent = self._wire.get_write_buffer_size() if self._wire else 0
        if unsent == before:
            self.cut()
        self._hold(self._received, unsent + self._queued)
        if self._wire:
            loop = asyncio.get_running_loop()
            self._stalled = loop.call_later(UNREAD_SECONDS, self._watch_reader, unsent)

    def _hold(self, received: int, unsent: int) -> None:
        if self._wire:
            more = received + unsent - self.held
            self._received, self._unsent = received, unsent
            if not self.connections.hold(self, more) or received > BYTES_FOR_ONE:
                self.cut()

    def _forget(self) -> None:
        if self._wire:
            self._wire = None
            self.connections.remove(self)
            if self._stalled:
                self._stalled.cancel()

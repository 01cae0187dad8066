"""Whether a connection's node is in contact with most of its cluster.

A leader that is cut off from the other nodes goes on answering reads for up to twenty seconds, long
after they have elected another. It cannot confirm an append. So a recent append vouches for reads.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from nats.aio.client import Client as Nats

from dixit_bus import clock
from dixit_bus.errors import Unavailable

# A cluster's deposed leader is believed for this long at most.
STALE_SECONDS = 2.5

_contacts: dict[Nats, "Contact"] = {}
contact_of = _contacts.get


class Contact:
    """`probe` raises `Unavailable` unless a majority answers."""

    def __init__(self, nc: Nats, probe: Callable[[], Awaitable[object]]) -> None:
        self._nc = nc
        self._probe = probe
        self._probing: asyncio.Task[None] | None = None
        self._connection, self._confirmed = 0, -math.inf

    @contextmanager
    def guarding_reads(self) -> Iterator[None]:
        _contacts[self._nc] = self
        try:
            yield
        finally:
            del _contacts[self._nc]
            if self._probing:
                self._probing.cancel()

    def confirm(self) -> None:
        self._connection, self._confirmed = self._nc.stats["reconnects"], clock.elapsed()

    async def ensure(self) -> None:
        """Those who ask at the same time share one probe."""
        if self._is_recent():
            return
        if self._probing is None or self._probing.done():
            self._probing = asyncio.create_task(self._try())
        await asyncio.wait([self._probing])
        if not self._is_recent():
            raise Unavailable("this NATS node does not reach the rest of its cluster")

    async def _try(self) -> None:
        with suppress(Unavailable):
            await self._probe()
            self.confirm()

    def _is_recent(self) -> bool:
        same_node = self._connection == self._nc.stats["reconnects"]
        return same_node and clock.elapsed() - self._confirmed < STALE_SECONDS

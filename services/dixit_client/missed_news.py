"""The signs that news may have been lost with no gap to show it: a reconnection, and silence."""

import asyncio
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nats.aio.client import Client as Nats

from dixit_client._nats_connection import lost_for_good

_SILENCE_SECONDS = 45
_LOOK_SECONDS = 0.25


def silence() -> float:
    """How long a reader may hear nothing before it asks the host."""
    return _SILENCE_SECONDS * random.uniform(0.7, 1.3)


class ConnectionWatch:
    """Calls `doubt` after each reconnection, and when there will be none.

    It polls, because the connection may be the caller's own, whose callbacks are not ours to set.
    """

    def __init__(self, nc: Nats, doubt: Callable[[], None]) -> None:
        self._nc = nc
        self._doubt = doubt
        self._readers = 0
        self._timer: asyncio.TimerHandle | None = None

    @contextmanager
    def needed(self) -> Iterator[None]:
        self._readers += 1
        if self._timer is None:
            self._look(self._nc.stats["reconnects"])
        try:
            yield
        finally:
            self._readers -= 1

    def _look(self, seen: int) -> None:
        reconnects = self._nc.stats["reconnects"] if self._nc.is_connected else seen
        if reconnects != seen or lost_for_good(self._nc):
            self._doubt()
        later = asyncio.get_running_loop().call_later
        self._timer = later(_LOOK_SECONDS, self._look, reconnects) if self._readers else None

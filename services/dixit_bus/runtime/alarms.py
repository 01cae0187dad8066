"""One alarm per game, which holds nothing else in memory."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime

# The loop's clock stops while a machine sleeps, and the wall clock can be set.
_LOOK_AGAIN_SECONDS = 300


class Alarms:
    def __init__(self, ring: Callable[[str], None]) -> None:
        self._ring = ring
        self._set: dict[str, tuple[datetime, asyncio.TimerHandle]] = {}

    def when(self, id: str) -> datetime | None:
        return self._set[id][0] if id in self._set else None

    def set(self, id: str, when: datetime | None) -> None:
        """None cancels the alarm."""
        if old := self._set.pop(id, None):
            old[1].cancel()
        if when is not None:
            seconds = min(when.timestamp() - time.time() + 0.002, _LOOK_AGAIN_SECONDS)
            self._set[id] = when, asyncio.get_running_loop().call_later(seconds, self._look, id)

    def clear(self, keep: Callable[[str], bool] = lambda _: False) -> None:
        for id in [id for id in self._set if not keep(id)]:
            self.set(id, None)

    def _look(self, id: str) -> None:
        when, _ = self._set.pop(id)
        if time.time() < when.timestamp():
            self.set(id, when)
        else:
            self._ring(id)

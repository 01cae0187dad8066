"""One alarm per game, which holds nothing else in memory."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from dixit_bus import clock

# The wall clock must differ by this much before it counts as having been set back.
_STEP_SECONDS = 2
_RING_AGAIN_SECONDS = 1


class _Alarm(NamedTuple):
    when: datetime
    # The same moment, by the clock that cannot be set.
    elapsed: float
    timer: asyncio.TimerHandle


class Alarms:
    """An alarm that is due rings every second, until it is set again."""

    def __init__(self, ring: Callable[[str], None]) -> None:
        self._ring = ring
        self._set: dict[str, _Alarm] = {}

    def when(self, id: str) -> datetime | None:
        return self._set[id].when if id in self._set else None

    def set(self, id: str, when: datetime | None, decided: datetime | None = None) -> None:
        """None cancels the alarm. `when` was chosen no later than `decided`, by the same clock."""
        if old := self._set.pop(id, None):
            old.timer.cancel()
        if when is not None:
            now = clock.now()
            seconds = (when - max(now, decided or now)).total_seconds()
            self._arm(id, when, clock.elapsed() + seconds, seconds)
            if self.set_back(id):
                self._ring(id)

    def set_back(self, id: str) -> timedelta | None:
        """How far the wall clock has been set back since this alarm's time was chosen."""
        if alarm := self._set.get(id):
            by_wall_clock = (alarm.when - clock.now()).total_seconds()
            if (seconds := by_wall_clock - (alarm.elapsed - clock.elapsed())) > _STEP_SECONDS:
                return timedelta(seconds=seconds)
        return None

    def clear(self, keep: Callable[[str], bool] = lambda _: False) -> None:
        for id in [id for id in self._set if not keep(id)]:
            self.set(id, None)

    async def watch_clock(self) -> None:
        """Ring the alarms that a step of the wall clock, or the machine's sleep, has affected."""
        offset = _offset()
        while True:
            await asyncio.sleep(_RING_AGAIN_SECONDS)
            if abs(_offset() - offset) > _STEP_SECONDS:
                offset, now = _offset(), clock.now()
                for id, alarm in list(self._set.items()):
                    alarm.timer.cancel()
                    seconds = 0 if self.set_back(id) else (alarm.when - now).total_seconds()
                    self._arm(id, alarm.when, alarm.elapsed, seconds)

    def _arm(self, id: str, when: datetime, elapsed: float, seconds: float) -> None:
        timer = asyncio.get_running_loop().call_later(seconds + 0.002, self._go_off, id)
        self._set[id] = _Alarm(when, elapsed, timer)

    def _go_off(self, id: str) -> None:
        when, elapsed, _ = self._set[id]
        left = (when - clock.now()).total_seconds()
        self._arm(id, when, elapsed, left if 0 < left < 1 else _RING_AGAIN_SECONDS)
        self._ring(id)


def _offset() -> float:
    return clock.now().timestamp() - clock.elapsed()

"""Work that keeps its order within a room, while no room waits for another."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from weakref import WeakValueDictionary

log = logging.getLogger(__name__)

_MOST_WAITING = 1000


class Lanes:
    def __init__(self, tasks: asyncio.TaskGroup) -> None:
        self._tasks = tasks
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._waiting: Counter[str] = Counter()
        self._running: set[asyncio.Task[None]] = set()

    def add(self, room: str, work: Callable[[], Awaitable[None]]) -> None:
        if self._waiting[room] >= _MOST_WAITING:
            log.warning("Too many messages wait in %s, so one is passed over.", room)
            return
        self._waiting[room] += 1
        self._running.add(task := self._tasks.create_task(self._do(room, work)))
        task.add_done_callback(self._running.discard)

    def unfinished(self) -> set[asyncio.Task[None]]:
        return set(self._running)

    async def _do(self, room: str, work: Callable[[], Awaitable[None]]) -> None:
        try:
            async with self._locks.setdefault(room, asyncio.Lock()):
                await work()
        except Exception as error:
            log.warning("Something in %s could not be answered: %r", room, error)
        finally:
            self._waiting -= Counter([room])

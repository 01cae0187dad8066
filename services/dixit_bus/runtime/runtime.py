"""Following a log and doing the work that follows from its state.

A keeper never acts on a message. It folds, then asks whether anything is due, so a redelivery, a
restart or a second instance needs no special case.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar

import structlog

from dixit_bus.cluster.sharing import Sharing, StreamMembership
from dixit_bus.errors import Conflict, Unavailable, Unreadable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.runtime import metrics
from dixit_bus.runtime.alarms import Alarms
from dixit_bus.runtime.follower import Follower
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store.log import Log
from dixit_schemas.commit import Commit

S = TypeVar("S")
E = TypeVar("E")

_RETRY_SECONDS = 0.5
_RETRY_FAULT = timedelta(seconds=30)
_LOADS_AT_ONCE = 16
_log = structlog.get_logger()


def now() -> datetime:
    return datetime.now(UTC)


class Runtime(ABC, Generic[S, E]):
    service: str
    idle_seconds = 60.0

    def __init__(self, log: Log[E]) -> None:
        self.log = log
        self.in_memory: dict[str, LoadedStream[S, E]] = {}
        self.follower = Follower(log, self._hear, self._came_back)
        self._roll = StreamMembership(log.stream.nc, self.service)
        self.sharing = Sharing(self._roll)
        # When the log last came within reach.
        self.back_since = now()
        self.tasks = Tasks()
        self.alarms = Alarms(self.wake)
        self._loading = asyncio.Semaphore(_LOADS_AT_ONCE)

    @property
    def following(self) -> bool:
        return self.follower.following

    @property
    def followed_to(self) -> int:
        return self.follower.sequence

    @property
    def pending(self) -> int:
        return self.follower.pending

    @abstractmethod
    def fold(self, id: str, state: S | None, commit: Commit[E]) -> S: ...

    @abstractmethod
    def has_work(self, state: S) -> bool: ...

    @abstractmethod
    async def work(self, loaded: LoadedStream[S, E], state: S) -> None:
        """Do some of what is due. It is called until `has_work` is false."""

    @abstractmethod
    async def resume(self) -> None:
        """Wake whatever, in this instance's share, may have had work due before it followed."""

    async def load(self, loaded: LoadedStream[S, E]) -> None:
        await loaded.catch_up()

    def reconnected(self) -> None:
        """The log is in reach again, and what was sent just before may have been lost."""

    def idle_limit(self, state: S) -> float:
        return self.idle_seconds

    async def rest(self, loaded: LoadedStream[S, E], state: S) -> bool:
        """Prepare an idle replica to leave memory. False keeps it."""
        return True

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self.tasks.start(self._roll.answer_pings(self.sharing.instance))
        self.tasks.start(self.sharing.run(self._follow_share))
        self.tasks.start(self._sweep())
        try:
            yield
        finally:
            await self.tasks.aclose()
            self.alarms.clear()

    @asynccontextmanager
    async def open(self, id: str) -> AsyncIterator[LoadedStream[S, E]]:
        """The replica, loaded and held alone. Its state is None if there is no such log."""
        loaded = self._hold(id)
        try:
            async with loaded.lock:
                await self._refresh(loaded)
                yield loaded
        except Unreadable as error:
            self._give_up(loaded, error)
            raise
        finally:
            loaded.users -= 1
            self._review(loaded)

    async def visit(self, id: str) -> None:
        """Catch up with a log and do what is due."""
        loaded = self._hold(id)
        loaded.in_doubt = True
        await self._attend(loaded)

    def wake(self, id: str) -> None:
        self.tasks.start(self._attend(self._hold(id)))

    async def _follow_share(self) -> None:
        self.follower.partitions = self.sharing.mine
        self.alarms.clear(keep=self.follower.covers)
        await self.follower.run(self.resume)

    def _hold(self, id: str) -> LoadedStream[S, E]:
        loaded = self.in_memory.get(id)
        if loaded is None:
            loaded = self.in_memory[id] = LoadedStream(id, self.log, self.fold)
        loaded.users += 1
        loaded.touched = time.monotonic()
        return loaded

    def _hear(self, stored: Stored) -> None:
        id = stored.subject.rpartition(".")[2]
        known = self.in_memory.get(id)
        if known and stored.sequence <= known.sequence and not known.in_doubt:
            return
        loaded = self._hold(id)
        loaded.heard.append(stored)
        loaded.users -= 1
        self._review(loaded)

    def _review(self, loaded: LoadedStream[S, E]) -> None:
        """Runs whenever a replica may have become free. Most commits need no task at all."""
        if loaded.users:
            return
        with suppress(Unreadable):
            while loaded.heard and not loaded.in_doubt and loaded.take(loaded.heard[0]):
                del loaded.heard[0]
        if loaded.heard or self._is_due(loaded):
            self.wake(loaded.id)
        elif loaded.state is None:
            del self.in_memory[loaded.id]

    def _is_due(self, loaded: LoadedStream[S, E]) -> bool:
        state = loaded.state
        return state is not None and not loaded.incomplete and self.has_work(state)

    async def _refresh(self, loaded: LoadedStream[S, E]) -> None:
        if not loaded.loaded:
            try:
                async with self._loading:
                    await self.load(loaded)
            except BaseException:
                # Half a history is a past state, and nothing may be answered from it.
                loaded.forget()
                raise
        if loaded.in_doubt:
            await loaded.catch_up()
        while loaded.heard:
            if not loaded.take(loaded.heard[0]):
                await loaded.catch_up()
            del loaded.heard[0]

    async def _attend(self, loaded: LoadedStream[S, E]) -> None:
        """Holds the replica until its work is done, through any outage."""
        try:
            while not await self._try_work(loaded):
                await asyncio.sleep(_RETRY_SECONDS)
        except Unreadable as error:
            self._give_up(loaded, error)
        except Exception:
            _log.exception("work failed", game=loaded.id)
            loaded.forget()
            loaded.heard.clear()
            self.alarms.set(loaded.id, now() + _RETRY_FAULT)
        finally:
            loaded.users -= 1
        self._review(loaded)

    async def _try_work(self, loaded: LoadedStream[S, E]) -> bool:
        async with loaded.lock:
            try:
                await self._refresh(loaded)
                while self._is_due(loaded):
                    assert loaded.state is not None
                    try:
                        await self.work(loaded, loaded.state)
                    except Conflict:
                        await loaded.catch_up()
            except Unavailable as error:
                _log.debug("work must wait", game=loaded.id, error=str(error))
                return False
        return True

    def _give_up(self, loaded: LoadedStream[S, E], error: Unreadable) -> None:
        metrics.UNREADABLE.inc()
        _log.error("log is unreadable, so this game has stopped", game=loaded.id, error=str(error))
        loaded.forget()
        loaded.heard.clear()

    def _came_back(self) -> None:
        self.back_since = now()
        for loaded in self.in_memory.values():
            loaded.in_doubt = True
        self.reconnected()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(min(2, self.idle_seconds))
            for loaded in list(self.in_memory.values()):
                if self._is_idle(loaded):
                    with suppress(Unavailable, Unreadable):
                        await self._evict(loaded)

    def _is_idle(self, loaded: LoadedStream[S, E]) -> bool:
        if loaded.users or loaded.state is None or self.in_memory.get(loaded.id) is not loaded:
            return False
        idle = time.monotonic() - loaded.touched
        return not self.follower.covers(loaded.id) or idle >= self.idle_limit(loaded.state)

    async def _evict(self, loaded: LoadedStream[S, E]) -> None:
        async with self.open(loaded.id):
            state = loaded.state
            in_our_care = not loaded.incomplete and self.follower.covers(loaded.id)
            if not in_our_care:
                self.alarms.set(loaded.id, None)
            if state is None or not in_our_care or await self.rest(loaded, state):
                loaded.forget()

"""Following a log and doing the work that follows from its state.

A runtime never acts on a message. It folds, then asks whether anything is due, so a redelivery, a
restart or a second instance needs no special case.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Generic, TypeVar

import nats.errors
import structlog
from cachetools import TTLCache
from nats.aio.msg import Msg

from dixit_bus import clock
from dixit_bus.cluster.membership import StreamMembership
from dixit_bus.cluster.sharing import Sharing
from dixit_bus.errors import Conflict, Unavailable, Unreadable
from dixit_bus.jetstream.pull import Stored, id_in
from dixit_bus.runtime import metrics
from dixit_bus.runtime.alarms import Alarms
from dixit_bus.runtime.follower import Follower
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.runtime.waking import WAKE
from dixit_bus.store.log import Log
from dixit_schemas.commit import Commit
from dixit_schemas.ids import GAME_ID

S = TypeVar("S")
E = TypeVar("E")

_RETRY_SECONDS = 0.5
_RETRY_FAULT_SECONDS = 30
_LOADS_AT_ONCE = 16
# A game that was given up may have been deleted since.
_HALTED_SECONDS = 3600
_log = structlog.get_logger()


class Runtime(ABC, Generic[S, E]):
    service: str
    idle_seconds = 60.0

    def __init__(self, log: Log[E]) -> None:
        self.log = log
        self.in_memory: dict[str, LoadedStream[S, E]] = {}
        self.follower = Follower(log, self._hear, self._came_back, self.resume)
        self._membership = StreamMembership(log.stream.nc, self.service)
        self.sharing = Sharing(self._membership)
        # When the log last came within reach, by `clock.elapsed`.
        self.back_since = clock.elapsed()
        self.tasks = Tasks()
        self.alarms = Alarms(self._ring)
        # Those whose work has failed or whose log is unreadable, and those held up in all.
        self._halted: TTLCache[str, None] = TTLCache(10_000, _HALTED_SECONDS, clock.elapsed)
        self.stuck = 0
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

    def new_stream(self, id: str) -> LoadedStream[S, E]:
        return LoadedStream(id, self.log, self.fold)

    async def load(self, loaded: LoadedStream[S, E]) -> None:
        await loaded.catch_up()

    def reconnected(self) -> None:
        """The log is in reach again, and what was sent just before may have been lost."""

    def is_held_up(self, state: S) -> bool:
        """Whether it has waited too long for some service."""
        return False

    def idle_limit(self, state: S) -> float:
        return self.idle_seconds

    async def rest(self, loaded: LoadedStream[S, E], state: S) -> bool:
        """Prepare an idle stream to leave memory. False keeps it."""
        return True

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        wakes = await self.log.stream.nc.subscribe(f"{WAKE}.*", cb=self._look_again)
        self.tasks.see_through(lambda: self._membership.answer_pings(self.sharing.instance))
        self.tasks.see_through(lambda: self.sharing.run(self._follow_share))
        self.tasks.see_through(self.alarms.watch_clock)
        self.tasks.see_through(self._sweep)
        try:
            yield
        finally:
            with suppress(nats.errors.Error):
                await wakes.unsubscribe()
            await self.tasks.aclose()
            self.alarms.clear()

    @asynccontextmanager
    async def open(self, id: str) -> AsyncIterator[LoadedStream[S, E]]:
        """The stream, loaded and held alone. Its state is None if there is no such log."""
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
        loaded.doubt()
        await self._attend(loaded)

    def wake(self, id: str) -> None:
        self.tasks.start(self._attend(self._hold(id)))

    def _ring(self, id: str) -> None:
        # Whoever holds it will see what is due.
        if not ((loaded := self.in_memory.get(id)) and loaded.users):
            self.wake(id)

    async def _look_again(self, message: Msg) -> None:
        """An operator's tool has changed this log behind the follower's back."""
        id = id_in(message.subject)
        if loaded := self.in_memory.get(id):
            loaded.believe_next_read()
        if loaded or (GAME_ID.fullmatch(id) and self.follower.covers(id)):
            self.tasks.start(self.visit(id))

    async def _follow_share(self) -> None:
        self.follower.partitions = self.sharing.mine
        self.alarms.clear(keep=self.follower.covers)
        await self.follower.run()

    def _hold(self, id: str) -> LoadedStream[S, E]:
        loaded = self.in_memory.get(id)
        if loaded is None:
            loaded = self.in_memory[id] = self.new_stream(id)
        loaded.users += 1
        loaded.touched = clock.elapsed()
        return loaded

    def _hear(self, stored: Stored, commit: Commit[E] | None) -> None:
        id = id_in(stored.subject)
        known = self.in_memory.get(id)
        if known and stored.sequence <= known.sequence and not known.in_doubt:
            return
        loaded = self._hold(id)
        loaded.hear(stored, commit)
        loaded.users -= 1
        self._review(loaded)

    def _review(self, loaded: LoadedStream[S, E]) -> None:
        """Runs whenever a stream may have become free. Most commits need no task at all."""
        if loaded.users:
            return
        with suppress(Unreadable):
            loaded.take_heard()
        if loaded.heard or self._is_due(loaded):
            self.wake(loaded.id)
        elif loaded.state is None:
            del self.in_memory[loaded.id]

    def _is_due(self, loaded: LoadedStream[S, E]) -> bool:
        state = loaded.state
        return state is not None and not loaded.incomplete and self.has_work(state)

    async def _refresh(self, loaded: LoadedStream[S, E]) -> None:
        if loaded.state is None:
            async with self._loading:
                await self.load(loaded)
        await loaded.refresh()
        if self.stuck:
            self._halted.pop(loaded.id, None)
        if loaded.state is None:
            self.alarms.set(loaded.id, None)

    async def _attend(self, loaded: LoadedStream[S, E]) -> None:
        """Holds the stream until its work is done, through any outage."""
        try:
            while not await self._try_work(loaded):
                await asyncio.sleep(_RETRY_SECONDS)
        except Unreadable as error:
            self._give_up(loaded, error)
        except Exception:
            _log.exception("work failed", game=loaded.id)
            self._drop(loaded)
            self.tasks.start(self._visit_later(loaded.id))
        finally:
            loaded.users -= 1
        self._review(loaded)

    async def _visit_later(self, id: str) -> None:
        await asyncio.sleep(_RETRY_FAULT_SECONDS)
        await self.visit(id)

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
        metrics.current().unreadable.inc()
        _log.error("log is unreadable, so this game has stopped", game=loaded.id, error=str(error))
        self._drop(loaded)

    def _drop(self, loaded: LoadedStream[S, E]) -> None:
        self.stuck += loaded.id not in self._halted
        self._halted[loaded.id] = None
        self.alarms.set(loaded.id, None)
        loaded.forget()
        loaded.heard.clear()

    def _came_back(self) -> None:
        self.back_since = clock.elapsed()
        for loaded in self.in_memory.values():
            loaded.doubt()
        self.reconnected()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(min(2, self.idle_seconds))
            states = (loaded.state for loaded in self.in_memory.values() if not loaded.incomplete)
            held_up = sum(state is not None and self.is_held_up(state) for state in states)
            self.stuck = held_up + len(self._halted)
            for loaded in list(self.in_memory.values()):
                if self._is_idle(loaded):
                    with suppress(Unavailable, Unreadable):
                        await self._evict(loaded)

    def _is_idle(self, loaded: LoadedStream[S, E]) -> bool:
        if loaded.users or loaded.state is None or self.in_memory.get(loaded.id) is not loaded:
            return False
        idle = clock.elapsed() - loaded.touched
        return not self.follower.covers(loaded.id) or idle >= self.idle_limit(loaded.state)

    async def _evict(self, loaded: LoadedStream[S, E]) -> None:
        async with self.open(loaded.id):
            state = loaded.state
            in_our_care = not loaded.incomplete and self.follower.covers(loaded.id)
            if not in_our_care:
                self.alarms.set(loaded.id, None)
            if state is None or not in_our_care or await self.rest(loaded, state):
                loaded.forget()

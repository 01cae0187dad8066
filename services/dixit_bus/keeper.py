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

from dixit_bus import metrics
from dixit_bus.alarms import Alarms
from dixit_bus.errors import Conflict, Unavailable, Unreadable
from dixit_bus.follower import Follower
from dixit_bus.log import Log
from dixit_bus.pull import Stored
from dixit_bus.replica import Replica
from dixit_bus.sharing import Sharing, StreamRoll
from dixit_bus.tasks import Tasks
from dixit_schemas.commit import Commit

S = TypeVar("S")
E = TypeVar("E")

_RETRY_SECONDS = 0.5
_RETRY_FAULT = timedelta(seconds=30)
_LOADS_AT_ONCE = 16
_log = structlog.get_logger()


def now() -> datetime:
    return datetime.now(UTC)


class Keeper(ABC, Generic[S, E]):
    service: str
    idle_seconds = 60.0

    def __init__(self, log: Log[E]) -> None:
        self.log = log
        self.replicas: dict[str, Replica[S, E]] = {}
        self.follower = Follower(log, self._hear, self._came_back)
        self._roll = StreamRoll(log.stream.nc, self.service)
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
    async def work(self, replica: Replica[S, E], state: S) -> None:
        """Do some of what is due. It is called until `has_work` is false."""

    @abstractmethod
    async def resume(self) -> None:
        """Wake whatever, in this instance's share, may have had work due before it followed."""

    async def load(self, replica: Replica[S, E]) -> None:
        await replica.catch_up()

    def reconnected(self) -> None:
        """The log is in reach again, and what was sent just before may have been lost."""

    def idle_limit(self, state: S) -> float:
        return self.idle_seconds

    async def rest(self, replica: Replica[S, E], state: S) -> bool:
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
    async def open(self, id: str) -> AsyncIterator[Replica[S, E]]:
        """The replica, loaded and held alone. Its state is None if there is no such log."""
        replica = self._hold(id)
        try:
            async with replica.lock:
                await self._refresh(replica)
                yield replica
        except Unreadable as error:
            self._give_up(replica, error)
            raise
        finally:
            replica.users -= 1
            self._review(replica)

    async def visit(self, id: str) -> None:
        """Catch up with a log and do what is due."""
        replica = self._hold(id)
        replica.in_doubt = True
        await self._attend(replica)

    def wake(self, id: str) -> None:
        self.tasks.start(self._attend(self._hold(id)))

    async def _follow_share(self) -> None:
        self.follower.partitions = self.sharing.mine
        self.alarms.clear(keep=self.follower.covers)
        await self.follower.run(self.resume)

    def _hold(self, id: str) -> Replica[S, E]:
        replica = self.replicas.get(id)
        if replica is None:
            replica = self.replicas[id] = Replica(id, self.log, self.fold)
        replica.users += 1
        replica.touched = time.monotonic()
        return replica

    def _hear(self, stored: Stored) -> None:
        id = stored.subject.rpartition(".")[2]
        known = self.replicas.get(id)
        if known and stored.sequence <= known.sequence and not known.in_doubt:
            return
        replica = self._hold(id)
        replica.heard.append(stored)
        replica.users -= 1
        self._review(replica)

    def _review(self, replica: Replica[S, E]) -> None:
        """Runs whenever a replica may have become free. Most commits need no task at all."""
        if replica.users:
            return
        with suppress(Unreadable):
            while replica.heard and not replica.in_doubt and replica.take(replica.heard[0]):
                del replica.heard[0]
        if replica.heard or self._is_due(replica):
            self.wake(replica.id)
        elif replica.state is None:
            del self.replicas[replica.id]

    def _is_due(self, replica: Replica[S, E]) -> bool:
        state = replica.state
        return state is not None and not replica.incomplete and self.has_work(state)

    async def _refresh(self, replica: Replica[S, E]) -> None:
        if not replica.loaded:
            try:
                async with self._loading:
                    await self.load(replica)
            except BaseException:
                # Half a history is a past state, and nothing may be answered from it.
                replica.forget()
                raise
        if replica.in_doubt:
            await replica.catch_up()
        while replica.heard:
            if not replica.take(replica.heard[0]):
                await replica.catch_up()
            del replica.heard[0]

    async def _attend(self, replica: Replica[S, E]) -> None:
        """Holds the replica until its work is done, through any outage."""
        try:
            while not await self._try_work(replica):
                await asyncio.sleep(_RETRY_SECONDS)
        except Unreadable as error:
            self._give_up(replica, error)
        except Exception:
            _log.exception("work failed", game=replica.id)
            replica.forget()
            replica.heard.clear()
            self.alarms.set(replica.id, now() + _RETRY_FAULT)
        finally:
            replica.users -= 1
        self._review(replica)

    async def _try_work(self, replica: Replica[S, E]) -> bool:
        async with replica.lock:
            try:
                await self._refresh(replica)
                while self._is_due(replica):
                    assert replica.state is not None
                    try:
                        await self.work(replica, replica.state)
                    except Conflict:
                        await replica.catch_up()
            except Unavailable as error:
                _log.debug("work must wait", game=replica.id, error=str(error))
                return False
        return True

    def _give_up(self, replica: Replica[S, E], error: Unreadable) -> None:
        metrics.UNREADABLE.inc()
        _log.error("log is unreadable, so this game has stopped", game=replica.id, error=str(error))
        replica.forget()
        replica.heard.clear()

    def _came_back(self) -> None:
        self.back_since = now()
        for replica in self.replicas.values():
            replica.in_doubt = True
        self.reconnected()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(min(2, self.idle_seconds))
            for replica in list(self.replicas.values()):
                if self._is_idle(replica):
                    with suppress(Unavailable, Unreadable):
                        await self._evict(replica)

    def _is_idle(self, replica: Replica[S, E]) -> bool:
        if replica.users or replica.state is None or self.replicas.get(replica.id) is not replica:
            return False
        idle = time.monotonic() - replica.touched
        return not self.follower.covers(replica.id) or idle >= self.idle_limit(replica.state)

    async def _evict(self, replica: Replica[S, E]) -> None:
        async with self.open(replica.id):
            state = replica.state
            in_our_care = not replica.incomplete and self.follower.covers(replica.id)
            if not in_our_care:
                self.alarms.set(replica.id, None)
            if state is None or not in_our_care or await self.rest(replica, state):
                replica.forget()

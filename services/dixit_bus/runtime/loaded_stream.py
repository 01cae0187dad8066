"""One log's state in one service's memory."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import Generic, TypeVar

from dixit_bus.errors import Conflict, Unreadable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.runtime import metrics
from dixit_bus.store.log import Log
from dixit_schemas.commit import FORMAT, Cause, Commit

S = TypeVar("S")
E = TypeVar("E")


class LoadedStream(Generic[S, E]):
    """It may be behind the log: the guard on every append is what makes that safe."""

    def __init__(self, id: str, log: Log[E], fold: Callable[[str, S | None, Commit[E]], S]) -> None:
        self.id = id
        self.lock = asyncio.Lock()
        self.users = 0
        self.touched = 0.0
        self.heard: list[Stored] = []
        self._log = log
        self._fold = fold
        self.forget()

    def forget(self) -> None:
        self.state: S | None = None
        self.loaded = False
        self.first_sequence = 1
        self.sequence = 0
        self.number = 0
        self.incomplete = False
        # Whether commits may have gone unheard.
        self.in_doubt = False

    async def append(
        self, service: str, events: Sequence[E], now: datetime, cause: Cause | None = None
    ) -> Commit[E]:
        commit = Commit(FORMAT, self.number + 1, now, service, tuple(events), cause)
        try:
            self._apply(await self._log.append(self.id, commit, after=self.sequence), commit)
        except Conflict:
            metrics.CONFLICTS.inc()
            raise
        return commit

    async def catch_up(self) -> bool:
        """Read to the log's end. True if there was anything new."""
        try:
            return await self._read_on()
        except Unreadable:
            if not self.sequence and self.first_sequence == 1:
                raise
        # What was remembered may be the fault: a log can be archived, deleted, imported again or
        # cut short by a power cut, and the index that gave its first sequence is only a cache.
        self.forget()
        try:
            await self._read_on()
        except BaseException:
            self.forget()
            raise
        return True

    async def _read_on(self) -> bool:
        self.in_doubt = False
        try:
            return await self._read_to(await self._log.last(self.id))
        except BaseException:
            self.in_doubt = True
            raise

    async def _read_to(self, last: Stored | None) -> bool:
        if last is None and self.sequence:
            self.forget()
            return True
        if last is None or last.sequence == self.sequence:
            return False
        if last.sequence < self.sequence:
            raise Unreadable("the log has lost its end")
        if not self.take(last):
            start = max(self.sequence + 1, self.first_sequence)
            async with aclosing(self._log.between(start, last)) as missed:
                async for stored in missed:
                    if not self.take(stored):
                        raise Unreadable(
                            f"message {stored.sequence} does not follow event {self.number}"
                        )
        return True

    def take(self, stored: Stored) -> bool:
        """Fold a message if it is the next one. False if others must be read first."""
        if stored.sequence <= self.sequence:
            return True
        commit = self._log.decode(stored)
        if commit.number != self.number + 1:
            return False
        self._apply(stored.sequence, commit)
        return True

    def _apply(self, sequence: int, commit: Commit[E]) -> None:
        try:
            self.state = self._fold(self.id, self.state, commit)
        except Exception as error:
            raise Unreadable(f"event {commit.number} makes no sense here ({error!r})") from error
        if commit.number == 1:
            self.first_sequence = sequence
        self.loaded = True
        self.sequence = sequence
        self.number = commit.last_number
        self.incomplete = commit.incomplete

"""One game's or tournament's log, in memory."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing, suppress
from datetime import datetime
from typing import TypeVar

from dixit_bus.errors import Conflict, Unreadable
from dixit_bus.jetstream.contact import STALE_SECONDS
from dixit_bus.jetstream.pull import Stored
from dixit_bus.runtime import metrics, tracing
from dixit_bus.store.log import Log
from dixit_bus.store.replay import Fold, Replay
from dixit_schemas.commit import FORMAT, Cause, Commit

S = TypeVar("S")
E = TypeVar("E")

_READS_WHILE_STALE = 25


class LoadedStream(Replay[S, E]):
    """It may be behind the log: the guard on every append is what makes that safe."""

    def __init__(self, id: str, log: Log[E], fold: Fold[S, E]) -> None:
        self.lock = asyncio.Lock()
        self.users = 0
        self.touched = 0.0
        self.heard: list[tuple[Stored, Commit[E] | None]] = []
        # The log is known to have reached this sequence.
        self.reached = 0
        self._log = log
        super().__init__(id, fold)

    def forget(self) -> None:
        super().forget()
        self.first_sequence = 1
        self.sequence = 0
        self._last: Stored | None = None
        self._may_have_missed = False
        self._trace = 0
        self._connection = self._log.connection

    @property
    def in_doubt(self) -> bool:
        """Whether commits may have gone unheard, or the log may have been replaced."""
        return self._may_have_missed or self._connection != self._log.connection

    def doubt(self) -> None:
        self._may_have_missed = True

    def expect_more(self) -> None:
        """Something shows that the log goes on past what has been read."""
        self.reached = max(self.reached, self.sequence + 1)

    def hear(self, stored: Stored, commit: Commit[E] | None = None) -> None:
        """`commit` saves decoding it."""
        self.heard.append((stored, commit))
        self.reached = max(self.reached, stored.sequence)

    def take_heard(self) -> None:
        """Fold what was heard, as far as that needs no reading."""
        while self.heard and not self.in_doubt and self._take(*self.heard[0]):
            del self.heard[0]

    async def refresh(self) -> None:
        """Fold all that was heard, and read whatever is missing."""
        with suppress(Unreadable):
            self.take_heard()
        while self.heard or self.in_doubt:
            await self.catch_up()
            self.take_heard()

    async def append(
        self, service: str, events: Sequence[E], now: datetime, cause: Cause | None = None
    ) -> Commit[E]:
        commit = Commit(FORMAT, self.number + 1, now, service, tuple(events), cause)
        try:
            stored = await self._log.store(self.id, commit, after=self.sequence)
        except Conflict:
            metrics.current().conflicts.inc()
            self.expect_more()
            raise
        self._apply(stored, commit)
        if tracing.spans:
            tracing.spans.stored(self.id, self._trace, commit, int(now.timestamp() * 1e9))
        return commit

    async def catch_up(self) -> bool:
        """Read to the log's end. True if the state has changed."""
        before = self._last
        try:
            try:
                await self._read_on()
            except Unreadable:
                if before is None and self.first_sequence == 1:
                    raise
                # What was remembered may be the fault: a log can be archived, deleted, imported
                # again or restored, and the index that gave its first sequence is only a cache.
                self.forget()
                before = None
                await self._read_on()
                return True
        except BaseException:
            # Half a history is a past state, and nothing may be answered from it.
            if before is None:
                self.forget()
            self.doubt()
            raise
        return self._last is not before

    async def _read_on(self) -> None:
        connection, self._may_have_missed = self._log.connection, False
        last = await self._read_last()
        if self._last and last != self._last:
            gone = last is None or last.sequence <= self.sequence
            if gone or (connection != self._connection and not await self._log.has(self._last)):
                raise Unreadable("the log has gone back")
        if last and not self._take(last):
            start = max(self.sequence + 1, self.first_sequence)
            async with aclosing(self._log.between(start, last)) as missed:
                async for stored in missed:
                    self._apply(stored, self._log.decode(stored))
        self._connection = connection

    async def _read_last(self) -> Stored | None:
        """An answer that falls short of what is known is believed only if it stays the same."""
        for _ in range(_READS_WHILE_STALE):
            reached = self.reached
            last = await self._log.last(self.id)
            if (last.sequence if last else 0) >= reached:
                return last
            await asyncio.sleep(STALE_SECONDS / _READS_WHILE_STALE)
        self.believe_next_read()
        return await self._log.last(self.id)

    def believe_next_read(self) -> None:
        """For a log that is known to have been deleted or replaced."""
        self.reached = 0
        self.heard.clear()

    def _take(self, stored: Stored, commit: Commit[E] | None = None) -> bool:
        """Fold a message if it is the next one. False if others must be read first."""
        if stored.sequence <= self.sequence:
            return True
        commit = commit or self._log.decode(stored)
        if commit.number != self.number + 1:
            return False
        self._apply(stored, commit)
        return True

    def _apply(self, stored: Stored, commit: Commit[E]) -> None:
        self.add(commit)
        if tracing.spans and tracing.begins_a_trace(commit):
            self._trace = commit.last_number
        if commit.number == 1:
            self.first_sequence = stored.sequence
        self._last, self.sequence = stored, stored.sequence
        self.reached = max(self.reached, stored.sequence)

"""Hearing every new commit in some of a log's partitions."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from contextvars import copy_context
from datetime import datetime, timedelta
from typing import Any

from dixit_bus import clock
from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.contact import STALE_SECONDS
from dixit_bus.jetstream.pull import Stored
from dixit_bus.runtime.retry import retry
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store.log import PARTITIONS, Log, partition
from dixit_schemas.commit import Commit

EVERY_PARTITION = frozenset(range(PARTITIONS))
# Even an idle stream answers every second.
_SILENCE = timedelta(seconds=5)
_LOOK_SECONDS = 0.5
# Time for the answers to our own appends to arrive.
_SETTLE_SECONDS = 0.05


class Follower:
    """Whenever the log comes within reach, `came_back` is called, and then `resume`.

    `resume` deals with what may not have been heard: all that came before, and a history that was
    replaced meanwhile.
    """

    def __init__(
        self,
        log: Log[Any],
        hear: Callable[[Stored, Commit[Any] | None], None],
        came_back: Callable[[], None],
        resume: Callable[[], Awaitable[None]],
    ) -> None:
        self.partitions = EVERY_PARTITION
        self.only_neighbours_write: Callable[[], bool] = lambda: False
        # Every commit up to this one has been heard, and so have those in `_ahead`.
        self.sequence = 0
        self._ahead: set[int] = set()
        # Messages that the server has for this follower and has not yet delivered.
        self.pending = 0
        self._heard_at: datetime | None = None
        self._connection = log.connection
        self._log = log
        self._hear = hear
        self._came_back = came_back
        self._resume = resume
        self._must_resume = asyncio.Event()

    @property
    def following(self) -> bool:
        """By the wall clock, so that a machine that slept or froze counts as having been away."""
        return self._heard_at is not None and abs(clock.now() - self._heard_at) < _SILENCE

    def covers(self, id: str) -> bool:
        return len(self.partitions) == PARTITIONS or partition(id) in self.partitions

    async def run(self) -> None:
        """Follow from the log's end."""
        await retry(self._skip_to_end)
        try:
            async with aclosing(Tasks()) as meanwhile:
                meanwhile.see_through(self._keep_resuming)
                while True:
                    if self.only_neighbours_write():
                        await self._follow_neighbours()
                    await self._follow_stream()
        finally:
            self._heard_at = None

    async def _keep_resuming(self) -> None:
        while True:
            await self._must_resume.wait()
            self._must_resume.clear()
            try:
                await retry(self._resume)
                # Nothing shows whether those reads were stale, and no later commit may come.
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._must_resume.wait(), 2 * STALE_SECONDS)
                    continue
                await retry(self._resume)
            except Exception:
                self._must_resume.set()
                raise

    async def _skip_to_end(self) -> None:
        self.sequence = await self._log.stream.last_sequence()

    async def _follow_stream(self) -> None:
        tokens = [str(part) for part in sorted(self.partitions)]
        everything = self.partitions == EVERY_PARTITION
        subjects = [f"{self._log.prefix}.{token}.*" for token in (["*"] if everything else tokens)]

        def note(pending: int | None) -> None:
            if not self.following:
                self._connection = self._log.connection
            self._note(pending)

        batches = self._log.stream.follow(subjects, self.sequence + 1, note)
        async with aclosing(batches):
            async for batch in batches:
                for stored in batch:
                    self._hear(stored, None)
                self.sequence = batch[-1].sequence
                if self.only_neighbours_write():
                    return

    async def _follow_neighbours(self) -> None:
        """Commits are handed over as they are stored. Any other shows as a gap in the sequences."""
        loop, context = asyncio.get_running_loop(), copy_context()

        def hand_over(stored: Stored, commit: Commit[Any]) -> None:
            loop.call_soon(self._take_over, stored, commit, context=context)

        self._log.listeners.append(hand_over)
        try:
            while True:
                try:
                    await self._read_gaps()
                    self._note(0)
                    if not self.only_neighbours_write():
                        return
                except Unavailable:
                    self._note(None)
                await asyncio.sleep(_LOOK_SECONDS)
        finally:
            self._log.listeners.remove(hand_over)

    def _take_over(self, stored: Stored, commit: Commit[Any]) -> None:
        self._hear(stored, commit)
        if stored.sequence == self.sequence + 1:
            self._move_to(stored.sequence)
        elif stored.sequence > self.sequence:
            self._ahead.add(stored.sequence)

    async def _read_gaps(self) -> None:
        connection, end = self._log.connection, await self._log.stream.last_sequence()
        if not self.following or connection != self._connection:
            self._note(None)
            # After a power cut, the last sequences are used again.
            self.sequence = min(self.sequence, end)
            self._ahead.clear()
            self._connection = connection
        if self.sequence < end:
            await asyncio.sleep(_SETTLE_SECONDS)
        if self.sequence < end:
            messages = self._log.stream.scan(f"{self._log.prefix}.*.*", self.sequence + 1)
            async with aclosing(messages):
                async for stored in messages:
                    if stored.sequence > end:
                        break
                    self._hear(stored, None)
                    self._move_to(stored.sequence)
            self._ahead = {sequence for sequence in self._ahead if sequence > end}
            self._move_to(end)

    def _move_to(self, sequence: int) -> None:
        self.sequence = max(self.sequence, sequence)
        while self.sequence + 1 in self._ahead:
            self.sequence += 1
            self._ahead.remove(self.sequence)

    def _note(self, pending: int | None) -> None:
        was_following = self.following
        self._heard_at = None if pending is None else clock.now()
        self.pending = pending or 0
        if self.following and not was_following:
            self._came_back()
            self._must_resume.set()

"""Hearing every new commit in some of a log's partitions."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from datetime import datetime, timedelta
from typing import Any

from dixit_bus import clock
from dixit_bus.jetstream.pull import Stored
from dixit_bus.runtime.loaded_stream import STALE_SECONDS
from dixit_bus.runtime.retry import retry
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store.log import PARTITIONS, Log, partition

EVERY_PARTITION = frozenset(range(PARTITIONS))
# Even an idle stream answers every second.
_SILENCE = timedelta(seconds=5)


class Follower:
    """Whenever the log comes within reach, `came_back` is called, and then `resume`.

    `resume` deals with what may not have been heard: all that came before, and a history that was
    replaced meanwhile.
    """

    def __init__(
        self,
        log: Log[Any],
        hear: Callable[[Stored], None],
        came_back: Callable[[], None],
        resume: Callable[[], Awaitable[None]],
    ) -> None:
        self.partitions = EVERY_PARTITION
        self.sequence = 0
        # Messages that the server has for this follower and has not yet delivered.
        self.pending = 0
        self._heard_at: datetime | None = None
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
                await self._follow()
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

    async def _follow(self) -> None:
        tokens = [str(part) for part in sorted(self.partitions)]
        everything = self.partitions == EVERY_PARTITION
        subjects = [f"{self._log.prefix}.{token}.*" for token in (["*"] if everything else tokens)]
        batches = self._log.stream.follow(subjects, self.sequence + 1, self._note)
        async with aclosing(batches):
            async for batch in batches:
                for stored in batch:
                    self._hear(stored)
                self.sequence = batch[-1].sequence

    def _note(self, pending: int | None) -> None:
        was_following = self.following
        self._heard_at = None if pending is None else clock.now()
        self.pending = pending or 0
        if self.following and not was_following:
            self._came_back()
            self._must_resume.set()

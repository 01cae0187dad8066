"""Hearing every new commit in some of a log's partitions."""

import time
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import Any

from dixit_bus.jetstream.pull import Stored
from dixit_bus.runtime.retry import retry
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store.log import PARTITIONS, Log, partition

EVERY_PARTITION = frozenset(range(PARTITIONS))
# Even an idle stream answers every second.
_SILENT_SECONDS = 5


class Follower:
    """`came_back` is called whenever the log comes within reach."""

    def __init__(
        self, log: Log[Any], hear: Callable[[Stored], None], came_back: Callable[[], None]
    ) -> None:
        self.partitions = EVERY_PARTITION
        self._heard_at: float | None = None
        self.sequence = 0
        # Messages that the server has for this follower and has not yet delivered.
        self.pending = 0
        self._log = log
        self._hear = hear
        self._came_back = came_back

    @property
    def following(self) -> bool:
        """By the wall clock, so that a machine that slept or froze counts as having been away."""
        return self._heard_at is not None and time.time() - self._heard_at < _SILENT_SECONDS

    def covers(self, id: str) -> bool:
        return len(self.partitions) == PARTITIONS or partition(id) in self.partitions

    async def run(self, resume: Callable[[], Awaitable[None]]) -> None:
        """Follow from the log's end, and meanwhile let `resume` deal with what came before it."""
        await retry(self._skip_to_end)
        try:
            async with aclosing(Tasks()) as meanwhile:
                meanwhile.start(retry(resume))
                await self._follow()
        finally:
            self._heard_at = None

    async def _skip_to_end(self) -> None:
        self.sequence = await self._log.stream.last_sequence()

    async def _follow(self) -> None:
        tokens = {str(part) for part in self.partitions}
        everything = self.partitions == EVERY_PARTITION
        subjects = [f"{self._log.prefix}.{token}.*" for token in (["*"] if everything else tokens)]
        batches = self._log.stream.follow(subjects, self.sequence + 1, self._note)
        async with aclosing(batches):
            async for batch in batches:
                for stored in batch:
                    if everything or stored.subject.split(".")[-2] in tokens:
                        self._hear(stored)
                self.sequence = batch[-1].sequence

    def _note(self, pending: int | None) -> None:
        was_following = self.following
        self._heard_at = None if pending is None else time.time()
        self.pending = pending or 0
        if self.following and not was_following:
            self._came_back()

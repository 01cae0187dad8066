"""Going through a whole stream that is being written to, through short outages."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import aclosing

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.stream import Stream

_FAILURES_IN_A_ROW = 5


async def walk(stream: Stream, pattern: str, end: int | None = None) -> AsyncIterator[Stored]:
    """Every message that is stored now and stays stored, in order, and none that comes later."""
    start, failures = 1, 0
    end = await stream.last_sequence() if end is None else end
    while True:
        try:
            async with aclosing(stream.scan(pattern, start)) as messages:
                async for stored in messages:
                    if stored.sequence > end:
                        break
                    start, failures = stored.sequence + 1, 0
                    yield stored
            return
        except Unavailable:
            if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                raise
            await asyncio.sleep(0.5)


async def damaged(stream: Stream, pattern: str, walked: Counter[str]) -> AsyncIterator[str]:
    """The subjects with a message that a walk passed over, given its count for each."""
    for subject, count in (await stream.counts(pattern)).items():
        if walked[subject] < count and await stream.is_damaged(subject):
            yield subject

"""Going through a whole stream, when missing one message would be a silent loss.

A consumer is quick, but not to be trusted: on nats-server 2.9.10, purging one subject sends every
wider consumer to the stream's end. So the stream itself is asked about each gap, and about the end.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.stream import Stream

_FAILURES_IN_A_ROW = 5


async def walk(stream: Stream, pattern: str) -> AsyncIterator[Stored]:
    """Every message that is stored now and stays stored, in order, and none that comes later."""
    start, end, failures = 1, await stream.last_sequence(), 0
    while True:
        try:
            following = await stream.next(pattern, start)
            if following is None or following.sequence > end:
                return
            start, failures = following.sequence + 1, 0
            yield following
            async with aclosing(stream.scan(pattern, start)) as messages:
                async for stored in messages:
                    if stored.sequence > end or await _skips(stream, pattern, start, stored):
                        break
                    start = stored.sequence + 1
                    yield stored
        except Unavailable:
            if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                raise
            await asyncio.sleep(0.5)


async def _skips(stream: Stream, pattern: str, start: int, stored: Stored) -> bool:
    between = await stream.next(pattern, start) if stored.sequence > start else None
    return between is not None and between.sequence < stored.sequence


def name_in(stored: Stored) -> str:
    """The id at the end of a message's subject."""
    return stored.subject.rpartition(".")[2]

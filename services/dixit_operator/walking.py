"""Going through a whole stream, when missing one message would be a silent loss."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing

from dixit_bus.errors import Unavailable
from dixit_bus.pull import Stored
from dixit_bus.stream import Stream

_FAILURES_IN_A_ROW = 5


async def walk(stream: Stream, pattern: str) -> AsyncIterator[Stored]:
    """Every message that is stored now and stays stored, in order, and none that comes later."""
    start, end, failures = 1, await stream.last_sequence(), 0
    while True:
        try:
            # A consumer can time out under a slow reader, so only the stream says when it is over.
            following = await stream.next(pattern, start)
            if following is None or following.sequence > end:
                return
            start, failures = following.sequence + 1, 0
            yield following
            async with aclosing(stream.scan(pattern, start)) as messages:
                async for stored in messages:
                    if stored.sequence > end:
                        return
                    start = stored.sequence + 1
                    yield stored
        except Unavailable:
            if (failures := failures + 1) == _FAILURES_IN_A_ROW:
                raise
            await asyncio.sleep(0.5)


def name_in(stored: Stored) -> str:
    """The id at the end of a message's subject."""
    return stored.subject.rpartition(".")[2]

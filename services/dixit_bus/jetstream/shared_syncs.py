"""Guarded appends to one stream. Those that wait together share a sync, as an atomic batch.

NATS syncs each message by itself, under the stream's lock, so a disk that takes 5 ms would allow
200 appends a second. A batch costs it eight syncs, whatever its size.
"""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from dixit_bus.errors import Conflict
from dixit_bus.jetstream.stream import Stream

# So many go at once, each by itself. The next ones wait for those.
AT_ONCE = 4
SMALLEST_BATCH = 12
_LARGEST_BATCH = 500


class _Append(NamedTuple):
    subject: str
    data: bytes
    after: int
    sequence: asyncio.Future[int]


class SharedSyncs:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._under_way = 0
        self._waiting: list[_Append] = []
        self._sender: asyncio.Task[None] | None = None

    async def append(self, subject: str, data: bytes, after: int) -> int:
        """As `Stream.append`."""
        if self._under_way >= AT_ONCE or self._waiting or self._sender:
            waiting = _Append(subject, data, after, asyncio.get_running_loop().create_future())
            self._waiting.append(waiting)
            return await waiting.sequence
        self._under_way += 1
        try:
            return await self._stream.append(subject, data, after)
        finally:
            self._under_way -= 1
            if self._waiting and not self._under_way:
                self._sender = asyncio.create_task(self._send_waiting())

    async def _send_waiting(self) -> None:
        try:
            while self._waiting:
                await self._send(self._next_round())
        finally:
            self._sender = None

    def _next_round(self) -> list[_Append]:
        """A batch takes one guard for each subject."""
        chosen: dict[str, _Append] = {}
        later = []
        for one in self._waiting:
            if one.subject in chosen or len(chosen) == _LARGEST_BATCH:
                later.append(one)
            elif not one.sequence.done():
                chosen[one.subject] = one
        self._waiting = later
        return list(chosen.values())

    async def _send(self, appends: Sequence[_Append]) -> None:
        try:
            if len(appends) < SMALLEST_BATCH or not await self._stream.takes_batches():
                await asyncio.gather(*map(self._send_one, appends))
                return
            last = await self._stream.append_batch([one[:3] for one in appends])
        except Conflict:
            # One lost race fails the whole batch, and NATS does not say whose.
            await self._send(appends[: len(appends) // 2])
            await self._send(appends[len(appends) // 2 :])
        except Exception as error:
            for one in appends:
                _fail(one, error)
        else:
            self._stored(appends, last)

    async def _send_one(self, one: _Append) -> None:
        try:
            self._stored([one], await self._stream.append(one.subject, one.data, one.after))
        except Exception as error:
            _fail(one, error)

    def _stored(self, appends: Sequence[_Append], last: int) -> None:
        sequences = {}
        for sequence, one in enumerate(appends, last - len(appends) + 1):
            sequences[one.subject] = sequence
            if not one.sequence.done():
                one.sequence.set_result(sequence)
        # These have lost their race already, and would spoil the next batch.
        for one in self._waiting:
            if one.after < sequences.get(one.subject, 0):
                _fail(one, Conflict(one.subject))


def _fail(one: _Append, error: Exception) -> None:
    if not one.sequence.done():
        one.sequence.set_exception(error)

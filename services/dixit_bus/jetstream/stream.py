"""One JetStream stream, through the few calls that the host needs.

A message that is damaged on the disk still counts, but is never delivered. Only purging the whole
stream removes it. Never append over one where a subject holds a single message: the server then
stops answering for that stream.
"""

import asyncio
import itertools
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import aclosing, contextmanager
from datetime import datetime
from typing import Any

import nats.errors
from msgspec import Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.chance import random_hex
from dixit_bus.errors import Conflict, NoSuchStream, Unavailable, Unreadable
from dixit_bus.jetstream.contact import STALE_SECONDS, contact_of
from dixit_bus.jetstream.pull import TIMEOUT, Pull, Stored
from dixit_bus.jetstream.requests import Settles, any_answer, request

# Told how many messages are still to come, or None while the stream is out of reach.
Alive = Callable[[int | None], None]

_GUARD = "Nats-Expected-Last-Subject-Sequence"
_WRONG_SEQUENCE, _STILL_BEING_STORED = 10071, 10164
_WAITS_WHILE_STORING = [0.002 * 2**n for n in range(10)]
_READS = {"STREAM.INFO", "STREAM.MSG.GET", "CONSUMER.CREATE"}
_NO_MESSAGE = {10037, 10043}
# Every failed delete has one code. Only these words mean that the message was gone already.
_GONE_ALREADY = {"no message found", "deleted message", "stream store EOF"}
_READS_OF_DAMAGE = 3
_NO_STREAM = 10059


class _Error(Struct):
    err_code: int = 0
    description: str = ""


class _Message(Struct):
    subject: str
    seq: int
    data: bytes = b""


class State(Struct):
    first_seq: int = 0
    last_seq: int = 0
    messages: int = 0
    bytes: int = 0
    subjects: dict[str, int] = {}
    deleted: list[int] = []

    @property
    def removed(self) -> int:
        """How many messages have ever been deleted or purged."""
        return self.last_seq - self.messages


class _Config(Struct):
    allow_atomic: bool = False
    num_replicas: int = 1


class _Answer(Struct):
    error: _Error | None = None
    seq: int = 0
    name: str = ""
    created: str = ""
    total: int = 0
    num_pending: int = 0
    message: _Message | None = None
    state: State | None = None
    config: _Config | None = None


_decode_answer = json.Decoder(_Answer).decode


def _settles_guarded_append(reply: bytes) -> bool:
    """A copy may lose its race against the first, so that is no sign of another writer."""
    error = _decode_answer(reply).error or _Error()
    if error.err_code == _WRONG_SEQUENCE:
        raise Unavailable("an append may have landed without an answer")
    return error.err_code != _STILL_BEING_STORED


class _StillStoring(Conflict):
    """A cluster has not finished with the subject's last message, which may be the expected one."""


class Stream:
    def __init__(self, nc: Nats, name: str) -> None:
        self.nc = nc
        self.name = name
        self._configs: dict[int, _Config] = {}

    async def append(self, subject: str, data: bytes, after: int | None = None) -> int:
        """With `after`, store only if that is the sequence of the subject's last message."""
        if after is None:
            return (await self._ask(subject, data)).seq
        guard = {_GUARD: str(after)}
        for seconds in _WAITS_WHILE_STORING:
            try:
                return (await self._ask(subject, data, guard, _settles_guarded_append)).seq
            except _StillStoring:
                await asyncio.sleep(seconds)
        raise Unavailable(f"{self.name} is still storing an earlier message")

    async def put(self, subject: str, data: bytes) -> None:
        """Where a subject keeps only its last message, so that storing one twice does no harm."""
        await self._ask(subject, data, repeat_until=any_answer)

    async def takes_batches(self) -> bool:
        """A server that knows no batches would store each message, and confirm only the last."""
        return (await self._config()).allow_atomic

    async def wait_out_stale_reads(self) -> None:
        """Damage shows as two answers that disagree. So do an old leader's and a new one's."""
        if (await self._config()).num_replicas > 1:
            await asyncio.sleep(STALE_SECONDS)

    async def append_batch(self, appends: Sequence[tuple[str, bytes, int]]) -> int:
        """Store all, one after the other, or none. Returns the last one's sequence."""
        id, size = random_hex(6), len(appends)

        def headers(place: int, after: int) -> dict[str, str]:
            return {_GUARD: str(after), "Nats-Batch-Id": id, "Nats-Batch-Sequence": str(place)}

        with self._reachable():
            for place, (subject, data, after) in enumerate(appends[:-1], 1):
                await self.nc.publish(subject, data, headers=headers(place, after))
        subject, data, after = appends[-1]
        last = headers(size, after) | {"Nats-Batch-Commit": "1"}
        return (await self._ask(subject, data, last)).seq

    async def append_at_end(self, subject: str, data: bytes, end: int) -> int:
        """Store only if `end` is still the last sequence of the whole stream."""
        return (await self._ask(subject, data, {"Nats-Expected-Last-Sequence": str(end)})).seq

    async def last(self, subject: str) -> Stored | None:
        """NATS says "no message" also of one that is damaged, but it still counts that one."""
        # A message that is counted may also have arrived between the two questions.
        for reads_left in reversed(range(_READS_OF_DAMAGE)):
            if not reads_left:
                await self.wait_out_stale_reads()
            if (found := await self.last_readable(subject)) or not await self.counts(subject):
                return found
        raise Unreadable(f"the last message of {subject} is damaged on the disk")

    async def last_readable(self, subject: str) -> Stored | None:
        """A damaged last message counts as none, which saves a request."""
        return await self._get({"last_by_subj": subject})

    async def at(self, sequence: int) -> Stored | None:
        return await self._get({"seq": sequence})

    async def next(self, subject: str, start: int) -> Stored | None:
        return await self._get({"seq": start, "next_by_subj": subject})

    async def delete(self, sequence: int) -> None:
        await self._api("STREAM.MSG.DELETE", {"seq": sequence, "no_erase": True})

    async def purge(self, subject: str, up_to: int | None = None) -> None:
        limit = {} if up_to is None else {"seq": up_to + 1}
        await self._api("STREAM.PURGE", {"filter": subject} | limit)

    async def remove(self, subject: str) -> None:
        """For a subject that holds one message at most. That is quicker than a purge."""
        if stored := await self.last_readable(subject):
            await self.delete(stored.sequence)

    async def state(self) -> State:
        return (await self._api("STREAM.INFO", {})).state or State()

    async def gaps(self) -> tuple[int, list[int]]:
        """The first sequence that may hold a message, and the later ones that no longer do."""
        state = (await self._api("STREAM.INFO", {"deleted_details": True})).state or State()
        return (state.first_seq if state.messages else state.last_seq + 1), state.deleted

    async def created(self) -> str:
        return (await self._api("STREAM.INFO", {})).created

    async def last_sequence(self) -> int:
        return (await self.state()).last_seq

    async def subjects(self, pattern: str) -> list[str]:
        return list(await self.counts(pattern))

    async def counts(self, pattern: str) -> dict[str, int]:
        """How many messages each subject holds, damaged ones included."""
        counts: dict[str, int] = {}
        while True:
            page = await self._api(
                "STREAM.INFO", {"subjects_filter": pattern, "offset": len(counts)}
            )
            known = len(counts)
            counts |= page.state.subjects if page.state else {}
            if len(counts) == known or len(counts) >= page.total:
                return counts

    async def is_damaged(self, subject: str) -> bool:
        """Whether any of its messages cannot be read. Every other read passes over those."""
        before = (await self.counts(subject)).get(subject, 0)
        readable = sum([1 async for _ in self.scan(subject)])
        return readable < min(before, (await self.counts(subject)).get(subject, 0))

    async def scan(self, subject: str, start: int | datetime = 1) -> AsyncGenerator[Stored, None]:
        """What is stored now, from a sequence or a time on.

        Close it, with `aclosing`, if you stop early.
        """
        end = 0
        while True:
            async with aclosing(self._consume([subject], start, None)) as batches:
                async for batch in batches:
                    for stored in batch:
                        yield stored
                    start = batch[-1].sequence + 1
            # A consumer may sit on a node that is still catching up. The leader knows the end.
            missed = None if isinstance(start, datetime) else await self.next(subject, start)
            if missed is None or missed.sequence > (end := end or await self.last_sequence()):
                return
            await asyncio.sleep(0.01)

    async def follow(
        self, subjects: Sequence[str], start: int, alive: Alive = lambda _: None
    ) -> AsyncGenerator[list[Stored], None]:
        """Every message from `start` on, in order and once, through any outage."""
        for attempt in itertools.count():
            try:
                if attempt:
                    # After a power cut, the last sequences are used again.
                    start = min(start, await self.last_sequence() + 1)
                async with aclosing(self._consume(subjects, start, alive)) as batches:
                    async for batch in batches:
                        start = batch[-1].sequence + 1
                        yield batch
            except Unavailable:
                alive(None)
                await asyncio.sleep(0.1)

    async def _consume(
        self, subjects: Sequence[str], start: int | datetime, alive: Alive | None
    ) -> AsyncGenerator[list[Stored], None]:
        """Pull from a throwaway consumer: to the stream's end or, with `alive`, for ever."""
        config: dict[str, Any] = {
            "ack_policy": "none",
            "inactive_threshold": 30 * 10**9,
            "mem_storage": True,
            "num_replicas": 1,
        }
        if isinstance(start, datetime):
            config |= {"deliver_policy": "by_start_time", "opt_start_time": start}
        else:
            config |= {"deliver_policy": "by_start_sequence", "opt_start_seq": max(start, 1)}
        if len(subjects) == 1:
            config["filter_subject"] = subjects[0]
        else:
            config["filter_subjects"] = subjects
        consumer = await self._api("CONSUMER.CREATE", {"stream_name": self.name, "config": config})
        pull = Pull(self.nc, f"{self.name}.{consumer.name}", consumer.num_pending)
        try:
            await pull.open()
            while alive or pull.pending:
                if alive:
                    alive(pull.pending)
                if batch := await pull.take():
                    yield batch
                elif not alive and pull.expired and not await self._pending(consumer.name):
                    # What was pending has been removed since. A slow server looks the same.
                    return
        except nats.errors.Error as error:
            raise Unavailable(f"{self.name} cannot be read ({error})") from error
        finally:
            await pull.close()

    async def _config(self) -> _Config:
        connection = self.nc.stats["reconnects"]
        if connection not in self._configs:
            self._configs = {connection: (await self._api("STREAM.INFO", {})).config or _Config()}
        return self._configs[connection]

    async def _pending(self, consumer: str) -> int:
        return (await self._ask(f"$JS.API.CONSUMER.INFO.{self.name}.{consumer}", b"")).num_pending

    async def _get(self, body: dict[str, Any]) -> Stored | None:
        found = (await self._api("STREAM.MSG.GET", body)).message
        return Stored(found.subject, found.seq, found.data) if found else None

    async def _api(self, call: str, body: dict[str, Any]) -> _Answer:
        if contact := contact_of(self.nc):
            await contact.ensure()
        subject = f"$JS.API.{call}.{self.name}"
        return await self._ask(
            subject, json.encode(body), None, any_answer if call in _READS else None
        )

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        # While it reconnects, nats-py would hold a request until it timed out.
        if not self.nc.is_connected:
            raise Unavailable("NATS is not connected")
        try:
            yield
        except (nats.errors.Error, OSError) as error:
            raise Unavailable(f"{self.name} did not answer ({error})") from error

    async def _ask(
        self,
        subject: str,
        data: bytes,
        headers: dict[str, str] | None = None,
        repeat_until: Settles | None = None,
    ) -> _Answer:
        with self._reachable():
            reply = await request(self.nc, subject, data, TIMEOUT, headers, repeat_until)
        answer = _decode_answer(reply)
        if answer.seq and answer.error is None and (contact := contact_of(self.nc)):
            contact.confirm()
        if answer.error is None or answer.error.err_code in _NO_MESSAGE:
            return answer
        if answer.error.description in _GONE_ALREADY and ".MSG.DELETE." in subject:
            return answer
        if answer.error.err_code == _WRONG_SEQUENCE:
            raise Conflict(subject)
        if answer.error.err_code == _STILL_BEING_STORED:
            raise _StillStoring(subject)
        failure = NoSuchStream if answer.error.err_code == _NO_STREAM else Unavailable
        raise failure(f"{self.name}: {answer.error.description}")

"""JetStream in memory: as much of its API as `dixit_bus` uses.

tests/sim/test_store_contract.py holds it and the real server to the same behaviour.
"""

import asyncio
import itertools
import math
from collections import deque
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import json

from dixit_bus.jetstream.pull import PROBE
from dixit_bus.store import layout

Answer = dict[str, Any]
# Takes the inbox, then the message's subject, reply subject, data and headers.
Deliver = Callable[[str, str, str, bytes, dict[str, str] | None], None]

_GUARD = "Nats-Expected-Last-Subject-Sequence"
_AT_END = "Nats-Expected-Last-Sequence"


@lru_cache(maxsize=2**16)
def matches(pattern: str, subject: str) -> bool:
    wanted, tokens = pattern.split("."), subject.split(".")
    fits = len(tokens) >= len(wanted) if wanted[-1] == ">" else len(tokens) == len(wanted)
    return fits and all(w in ("*", ">", t) for w, t in zip(wanted, tokens, strict=False))


def _now() -> float:
    return asyncio.get_running_loop().time()


def _error(code: int, description: str) -> Answer:
    return {"error": {"err_code": code, "description": description}}


class Message(NamedTuple):
    subject: str
    data: bytes
    stored_at: float


class Stream:
    def __init__(self, config: dict[str, Any]) -> None:
        self.config = config
        self.last_sequence = 0
        self.messages: dict[int, Message] = {}
        self.by_subject: dict[str, list[int]] = {}

    def copy(self) -> "Stream":
        copy = Stream(self.config)
        copy.last_sequence, copy.messages = self.last_sequence, dict(self.messages)
        copy.by_subject = {subject: [*held] for subject, held in self.by_subject.items()}
        return copy

    def last(self, subject: str) -> int:
        return self.by_subject.get(subject, [0])[-1]

    def add(self, subject: str, data: bytes) -> int:
        self.last_sequence += 1
        self.messages[self.last_sequence] = Message(subject, data, _now())
        held = self.by_subject.setdefault(subject, [])
        held.append(self.last_sequence)
        if 0 < self.config.get("max_msgs_per_subject", 0) < len(held):
            self.remove(held[0])
        return self.last_sequence

    def remove(self, sequence: int) -> None:
        subject = self.messages.pop(sequence).subject
        self.by_subject[subject].remove(sequence)
        if not self.by_subject[subject]:
            del self.by_subject[subject]

    def select(self, patterns: list[str], start: int = 1) -> list[int]:
        subjects = [s for s in self.by_subject if any(matches(p, s) for p in patterns)]
        return sorted(n for subject in subjects for n in self.by_subject[subject] if n >= start)

    def expire(self) -> None:
        if age := self.config.get("max_age"):
            for n in [n for n, kept in self.messages.items() if _now() - kept.stored_at > age]:
                self.remove(n)

    def get(self, asked: Answer) -> Answer:
        sequence = asked.get("seq", 0)
        if subject := asked.get("last_by_subj"):
            sequence = self.last(subject)
        elif subject := asked.get("next_by_subj"):
            sequence = next(iter(self.select([subject], sequence)), 0)
        if (found := self.messages.get(sequence)) is None:
            return _error(10037, "no message found")
        return {"message": {"subject": found.subject, "seq": sequence, "data": found.data}}

    def info(self, asked: Answer) -> Answer:
        self.expire()
        pattern = asked.get("subjects_filter", "")
        return {
            # It has both what one node does, batches, and what a cluster does, stale reads.
            "config": {"allow_atomic": True, "num_replicas": 3},
            "state": {
                "last_seq": self.last_sequence,
                "messages": len(self.messages),
                "bytes": sum(len(message.data) for message in self.messages.values()),
                "subjects": {s: len(n) for s, n in self.by_subject.items() if matches(pattern, s)},
            },
        }


class _Consumer:
    def __init__(self, stream: str, patterns: list[str], pending: list[int]) -> None:
        self.stream, self.patterns, self.pending = stream, patterns, deque(pending)
        self.delivered = self.owed = self.pulls = 0
        self.inbox = ""


class Store:
    """`read_from` may give an older copy of a stream, and `appended` hears of every message."""

    def __init__(self, deliver: Deliver) -> None:
        self.streams = {name: Stream(config) for name, config in layout.STREAMS.items()}
        self.streams[layout.DECKS] = Stream({"subjects": ["$O.>"]})
        self.read_from: Callable[[str, Answer], Stream] = lambda name, _: self.streams[name]
        self.appended: Callable[[str, bytes], None] = lambda subject, data: None
        self._deliver = deliver
        self._consumers: dict[str, _Consumer] = {}
        self._batches: dict[str, list[tuple[str, bytes, Answer]]] = {}
        self._names = itertools.count()

    def backup(self) -> dict[str, Stream]:
        return {name: stream.copy() for name, stream in self.streams.items()}

    def restart(self, backup: dict[str, Stream] | None = None) -> None:
        """What was kept in memory is lost."""
        if backup:
            self.streams = {name: stream.copy() for name, stream in backup.items()}
        self.streams[layout.ROLL] = Stream(layout.STREAMS[layout.ROLL])
        self._consumers.clear()
        self._batches.clear()

    def stream_of(self, subject: str) -> str | None:
        for name, stream in self.streams.items():
            if matches(stream.config["subjects"][0], subject):
                return name
        return None

    def append(self, name: str, subject: str, data: bytes, headers: Answer | None) -> Answer | None:
        """Of a batch, only the last message is answered."""
        stream, headers = self.streams[name], headers or {}
        batch = [(subject, data, headers)]
        if id := headers.get("Nats-Batch-Id"):
            batch = self._batches[id] = self._batches.get(id, []) + batch
            if "Nats-Batch-Commit" not in headers:
                return None
            if len(self._batches.pop(id)) != int(headers["Nats-Batch-Sequence"]):
                return _error(10176, "atomic publish batch is incomplete")
        for subject, _, headers in batch:
            if _GUARD in headers and int(headers[_GUARD]) != stream.last(subject):
                return _error(10071, f"wrong last sequence: {stream.last(subject)}")
            if _AT_END in headers and int(headers[_AT_END]) != stream.last_sequence:
                return _error(10071, f"wrong last sequence: {stream.last_sequence}")
        for subject, data, _ in batch:
            self._add(name, subject, data)
        return {"stream": name, "seq": stream.last_sequence}

    def _add(self, name: str, subject: str, data: bytes) -> None:
        sequence = self.streams[name].add(subject, data)
        self.appended(subject, data)
        for id, consumer in self._consumers.items():
            if consumer.stream == name and any(matches(p, subject) for p in consumer.patterns):
                consumer.pending.append(sequence)
                self._feed(id, consumer)

    def call(self, subject: str, data: bytes, inbox: str) -> Answer | None:
        """A call of the API. A pull has no answer but its deliveries."""
        asked = None if data == PROBE else json.decode(data or b"{}")
        match subject.split(".")[2:]:
            case ["STREAM", "MSG", "GET", name]:
                return self.read_from(name, asked).get(asked)
            case ["STREAM", "INFO", name]:
                return self.read_from(name, asked).info(asked)
            case ["STREAM", "MSG", "DELETE", name]:
                if asked["seq"] not in self.streams[name].messages:
                    return _error(10057, "no message found")
                self.streams[name].remove(asked["seq"])
            case ["STREAM", "PURGE", name]:
                for sequence in self.streams[name].select([asked["filter"]]):
                    if sequence < asked.get("seq", math.inf):
                        self.streams[name].remove(sequence)
            case ["CONSUMER", "CREATE", name]:
                return self._create_consumer(name, asked["config"])
            case ["CONSUMER", "INFO", _, id]:
                found = self._consumers.get(id)
                return {"num_pending": len(found.pending)} if found else _error(10014, "not found")
            case ["CONSUMER", "DELETE", _, id]:
                self._consumers.pop(id, None)
            case ["CONSUMER", "MSG", "NEXT", _, id]:
                self._pull(id, inbox, asked)
                return None
            case _:
                raise NotImplementedError(f"The simulated store does not know {subject}.")
        return {"success": True}

    def _create_consumer(self, name: str, config: Answer) -> Answer:
        patterns = config.get("filter_subjects") or [config["filter_subject"]]
        # A time is taken for the stream's beginning: readers by time also filter what they get.
        pending = self.streams[name].select(patterns, config.get("opt_start_seq", 1))
        self._consumers[id := f"c{next(self._names)}"] = _Consumer(name, patterns, pending)
        return {"name": id, "num_pending": len(pending)}

    def _pull(self, id: str, inbox: str, asked: Answer | None) -> None:
        if (consumer := self._consumers.get(id)) is None:
            return self._deliver(inbox, inbox, "", b"", {"Status": "503"})
        if asked is None:
            return self._deliver(inbox, inbox, "", b"", {"Status": "400"})
        consumer.inbox, consumer.owed = inbox, asked["batch"]
        consumer.pulls = pull = consumer.pulls + 1

        def expire() -> None:
            if self._consumers.get(id) is consumer and consumer.pulls == pull and consumer.owed:
                consumer.owed = 0
                self._deliver(inbox, inbox, "", b"", {"Status": "408"})

        asyncio.get_running_loop().call_later(asked["expires"] / 10**9, expire)
        return self._feed(id, consumer)

    def _feed(self, id: str, consumer: _Consumer) -> None:
        while consumer.owed and consumer.pending:
            sequence = consumer.pending.popleft()
            if message := self.streams[consumer.stream].messages.get(sequence):
                consumer.owed -= 1
                consumer.delivered += 1
                figures = f"1.{sequence}.{consumer.delivered}.0.{len(consumer.pending)}"
                ack = f"$JS.ACK.{consumer.stream}.{id}.{figures}"
                self._deliver(consumer.inbox, message.subject, ack, message.data, None)

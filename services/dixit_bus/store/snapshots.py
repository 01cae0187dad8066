"""A slow game's commits so far, as one message: a cache that saves reading the whole stream.

It holds commits, not state, so one snapshot serves every service and every release.
"""

from msgspec import DecodeError, Raw, json
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout

_decode = json.Decoder(list[tuple[int, Raw]]).decode


class Snapshots:
    def __init__(self, nc: Nats, log: Stream) -> None:
        self.stream = Stream(nc, layout.SNAPSHOTS)
        self._log = log

    async def get(self, last: Stored) -> list[Stored]:
        """The beginning of the log that ends in `last`, or nothing."""
        found = await self.stream.last_readable(_subject(last.subject))
        try:
            commits = _decode(found.data) if found else []
        except DecodeError:
            return []
        kept = [Stored(last.subject, sequence, bytes(data)) for sequence, data in commits]
        # The game may have been deleted and imported again since.
        if kept and kept[-1] != last and kept[-1] != await self._log.at(kept[-1].sequence):
            return []
        return kept

    async def put(self, commits: list[Stored]) -> None:
        data = json.encode([(stored.sequence, Raw(stored.data)) for stored in commits])
        subject = _subject(commits[0].subject)
        if len(data) < self.stream.nc.max_payload and not await self.stream.is_damaged(subject):
            await self.stream.append(subject, data)

    async def remove(self, log_subject: str) -> None:
        await self.stream.remove(_subject(log_subject))


def _subject(log_subject: str) -> str:
    return log_subject.replace(".log.", ".snapshot.", 1)

"""What a projection keeps. It is a cache: no backup holds it, and it can be discarded at will."""

from contextlib import aclosing, suppress

from dixit_bus.chance import random_hex
from dixit_bus.connection import Connection
from dixit_bus.errors import Conflict, Unreadable
from dixit_bus.jetstream.pull import id_in
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout

PREFIX = "dixit.projection"


class Rows:
    """Each row is filed under the id of the stream that it tells of, and has a key.

    Ids and keys become part of a subject, so they are never a user's text.
    """

    def __init__(self, nc: Connection, projection: str) -> None:
        self._stream = Stream(nc, layout.PROJECTIONS)
        self._prefix = f"{PREFIX}.{projection}.row"

    async def put(self, id: str, key: str, data: bytes = b"") -> None:
        subject = f"{self._prefix}.{id}.{key}"
        # It raises if the old row is damaged, which NATS cannot replace.
        await self._stream.last(subject)
        await self._stream.append(subject, data)

    async def remove(self, id: str, key: str) -> None:
        await self._stream.remove(f"{self._prefix}.{id}.{key}")

    async def of(self, id: str) -> dict[str, bytes]:
        pattern = f"{self._prefix}.{id}.*"
        if (first := await self._stream.next(pattern, 1)) is None:
            return {}
        async with aclosing(self._stream.scan(pattern, first.sequence)) as found:
            return {id_in(stored.subject): stored.data async for stored in found}

    async def ids_with(self, key: str) -> set[str]:
        found = await self._stream.subjects(f"{self._prefix}.*.{key}")
        return {subject.split(".")[-2] for subject in found}

    def fits(self, data: bytes) -> bool:
        return len(data) < self._stream.nc.max_payload


async def build_of(nc: Connection, projection: str) -> str:
    """For a projection that keeps its rows elsewhere: an id that changes with each `discard`."""
    stream, subject = Stream(nc, layout.PROJECTIONS), f"{PREFIX}.{projection}.build"
    while True:
        try:
            if stored := await stream.last(subject):
                return stored.data.hex()
        except Unreadable:
            await discard(nc)
        with suppress(Conflict):
            await stream.append(subject, bytes.fromhex(random_hex(8)), after=0)


async def forget(nc: Connection, id: str) -> None:
    """Remove what any projection keeps about a stream that has been deleted."""
    await Stream(nc, layout.PROJECTIONS).purge(f"{PREFIX}.*.row.{id}.*")


async def discard(nc: Connection) -> None:
    """Throw every projection away. Each is built again from the logs, while the host plays."""
    await Stream(nc, layout.PROJECTIONS).purge(">")

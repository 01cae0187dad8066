"""JetStream's object store, which holds decks and their pictures.

nats-py only writes it. Its reading leaves a consumer behind for each object, of which a server
allows 1,000, and waits for ever for a chunk that an outage lost.
"""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256

import nats.errors
import nats.js.errors
from msgspec import Struct, json
from nats.aio.client import Client as Nats
from nats.js.object_store import ObjectStore

from dixit_bus.errors import NoSuchStream, Unavailable, Unreadable
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout

_BUCKET = layout.DECKS.removeprefix("OBJ_")
_LABELS, _CHUNKS = f"$O.{_BUCKET}.M.", f"$O.{_BUCKET}.C."


class _Label(Struct):
    """What the object store calls an object's metadata."""

    nuid: str
    chunks: int = 0
    digest: str = ""
    deleted: bool = False
    size: int = 0
    mtime: datetime = datetime.min.replace(tzinfo=UTC)


class Version(Struct, frozen=True):
    """One writing of an object. Deleting it leaves a later one alone."""

    name: str
    sequence: int
    nuid: str
    size: int
    written: datetime


class Objects:
    """The bucket is made by the first write. Until then it reads as empty."""

    def __init__(self, nc: Nats, replicas: int = 1) -> None:
        self.stream = Stream(nc, layout.DECKS)
        self._replicas = replicas
        self._opened: ObjectStore | None = None

    async def has(self, name: str) -> bool:
        """False for one whose label is damaged, so that it is written again."""
        with suppress(Unreadable):
            return await self._label(name) is not None
        return False

    async def get(self, name: str) -> bytes | None:
        """One that is written again or deleted meanwhile loses its chunks, yet is not damaged."""
        failed = None
        while label := await self._label(name):
            if label == failed:
                raise Unreadable(f"{name} is damaged in the deck store")
            data, start = b"", 1
            for _ in range(label.chunks):
                if chunk := await self.stream.next(_CHUNKS + label.nuid, start):
                    data, start = data + chunk.data, chunk.sequence + 1
            if sha256(data).digest() == urlsafe_b64decode(label.digest.partition("=")[2]):
                return data
            failed = label
        return None

    async def version(self, name: str) -> Version | None:
        if (stored := await self.stream.last(_subject(name))) is None:
            return None
        label = json.decode(stored.data, type=_Label)
        return Version(name, stored.sequence, label.nuid, label.size, label.mtime)

    async def delete(self, version: Version) -> None:
        await self.stream.purge(_subject(version.name), up_to=version.sequence)
        await self.stream.purge(_CHUNKS + version.nuid)

    async def names(self) -> list[str]:
        """Sorted backwards, which puts pictures before the decks that list them."""
        try:
            labels = await self.stream.subjects(f"{_LABELS}>")
        except NoSuchStream:
            return []
        names = (urlsafe_b64decode(label.removeprefix(_LABELS)).decode() for label in labels)
        return sorted(names, reverse=True)

    async def put(self, name: str, data: bytes) -> None:
        try:
            await (await self._bucket()).put(name, data)
        except nats.errors.Error as error:
            raise Unavailable(f"the deck store did not take {name} ({error})") from error

    async def _bucket(self) -> ObjectStore:
        js = self.stream.nc.jetstream()
        if self._opened is None:
            try:
                self._opened = await js.object_store(_BUCKET)
            except nats.js.errors.BucketNotFoundError:
                self._opened = await js.create_object_store(_BUCKET, replicas=self._replicas)
        return self._opened

    async def _label(self, name: str) -> _Label | None:
        try:
            stored = await self.stream.last(_subject(name))
        except NoSuchStream:
            return None
        label = json.decode(stored.data, type=_Label) if stored else None
        return None if label is None or label.deleted else label


def _subject(name: str) -> str:
    return _LABELS + urlsafe_b64encode(name.encode()).decode()

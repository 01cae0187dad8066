"""Small values that every instance shares, such as the operator's policy."""

from typing import TypeVar

from msgspec import Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout

SETTINGS = "dixit.settings."
# Settings under this name describe one server's streams, and mean nothing on another.
LOCAL = "local."

T = TypeVar("T", bound=Struct)


class Settings:
    """A name is the host's own, never a user's text: it becomes part of a subject."""

    def __init__(self, nc: Nats) -> None:
        self.stream = Stream(nc, layout.SETTINGS)

    async def get(self, name: str, kind: type[T]) -> T | None:
        stored = await self.stream.last(SETTINGS + name)
        return json.decode(stored.data, type=kind) if stored else None

    async def put(self, name: str, value: Struct) -> None:
        # It raises if the old value is damaged, which NATS cannot replace.
        await self.stream.last(SETTINGS + name)
        await self.stream.append(SETTINGS + name, json.encode(value))

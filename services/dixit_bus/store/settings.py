"""Small values that every instance shares, such as the operator's policy."""

from typing import TypeVar

from msgspec import Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout

T = TypeVar("T", bound=Struct)


class Settings:
    """A name is the host's own, never a user's text: it becomes part of a subject."""

    def __init__(self, nc: Nats) -> None:
        self.stream = Stream(nc, layout.SETTINGS)

    async def get(self, name: str, kind: type[T]) -> T | None:
        stored = await self.stream.last(f"dixit.settings.{name}")
        return json.decode(stored.data, type=kind) if stored else None

    async def put(self, name: str, value: Struct) -> None:
        await self.stream.append(f"dixit.settings.{name}", json.encode(value))

"""What a game's log cannot tell: the commands that were refused, and the host's outages.

They are kept for a week, outside the log, and hold no card, text or token.
"""

from contextlib import aclosing, suppress
from datetime import datetime
from typing import TypeVar

from msgspec import Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_schemas.ids import GameId, PlayerId

T = TypeVar("T")

# No game's id is in lower case.
_HOST = "host"


class Refusal(Struct, frozen=True):
    """It came after event `after`. With no `player`, it was an owner's who has no seat."""

    time: datetime
    after: int
    command: str
    code: str
    adapter: str
    player: PlayerId | None
    round: int | None


class Outage(Struct, frozen=True):
    time: datetime
    text: str


class Incidents:
    """Noting one never fails: the game matters more."""

    def __init__(self, nc: Nats) -> None:
        self._stream = Stream(nc, layout.INCIDENTS)

    async def note_refusal(self, game: GameId, refusal: Refusal) -> None:
        await self._note(game, refusal)

    async def note_outage(self, outage: Outage) -> None:
        await self._note(_HOST, outage)

    async def refusals(self, game: GameId) -> list[Refusal]:
        return await self._read(game, Refusal)

    async def outages(self) -> list[Outage]:
        return await self._read(_HOST, Outage)

    async def remove(self, game: GameId) -> None:
        if await self._stream.counts(_subject(game)):
            await self._stream.purge(_subject(game))

    async def _note(self, about: str, incident: Struct) -> None:
        with suppress(Unavailable):
            await self._stream.append(_subject(about), json.encode(incident))

    async def _read(self, about: str, kind: type[T]) -> list[T]:
        async with aclosing(self._stream.scan(_subject(about))) as found:
            return [json.decode(stored.data, type=kind) async for stored in found]


def _subject(about: str) -> str:
    return f"dixit.incident.{about}"

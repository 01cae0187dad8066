"""The games that were deleted a moment ago, which must not be taken for lost ones."""

from collections.abc import AsyncIterator
from datetime import datetime

from msgspec import json
from nats.aio.client import Client as Nats

from dixit_bus.store.settings import LOCAL, SETTINGS, Settings
from dixit_schemas.ids import GameId

_PREFIX = f"{SETTINGS}{LOCAL}deleted."


class Deletions:
    def __init__(self, nc: Nats) -> None:
        self._stream = Settings(nc).stream

    async def note(self, game: GameId, time: datetime) -> None:
        await self._stream.append(_PREFIX + game, json.encode(time))

    async def has(self, game: GameId) -> bool:
        return await self._stream.last_readable(_PREFIX + game) is not None

    async def before(self, time: datetime) -> AsyncIterator[GameId]:
        """Each is forgotten once the next is asked for."""
        start = 1
        while stored := await self._stream.next(f"{_PREFIX}*", start):
            if json.decode(stored.data, type=datetime) > time:
                return
            yield stored.subject.removeprefix(_PREFIX)
            await self._stream.delete(stored.sequence)
            start = stored.sequence + 1

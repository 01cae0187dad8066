"""How far each game has been announced. Losing it costs no seat, only the posts that were owed."""

import asyncio
import logging
import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec import DecodeError, Struct, json

from dixit_client._wire import Event
from dixit_schemas.ids import GameId

log = logging.getLogger("dixit_client.kit")


class Mark(Struct, frozen=True, omit_defaults=True):
    """The last event that was dealt with. Its time tells it from another with the same number.

    `setbacks` counts how often the game has gone back. While the next event is being told,
    `telling` is its time, and `sent` holds the keys of the messages that are out.
    """

    number: int = 0
    time: datetime | None = None
    setbacks: int = 0
    telling: datetime | None = None
    sent: tuple[str, ...] = ()

    def fits(self, events: Sequence[Event]) -> bool:
        """False if the game has lost an event that was told, even in part."""
        told = {self.number: self.time, self.number + 1: self.telling}
        return all(n <= len(events) and events[n - 1].time == at for n, at in told.items() if at)


class _Stored(Struct):
    since: datetime | None
    marks: dict[GameId, dict[str, Mark]]


class Progress:
    """`marks` are by game and channel. Games that ended before `since` are dealt with."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock, self._written = path, asyncio.Lock(), b""
        stored = _Stored(None, {})
        try:
            stored = json.decode(path.read_bytes(), type=_Stored)
        except FileNotFoundError:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (DecodeError, UnicodeError) as error:
            log.warning("%s is damaged (%s), so games go on from their present stage.", path, error)
        self.since, self.marks = stored.since, stored.marks

    async def save(self) -> None:
        """Those who wait here together share one write."""
        async with self._lock:
            data = json.encode(_Stored(self.since, self.marks))
            try:
                if data != self._written:
                    await asyncio.to_thread(self._write, data)
                    self._written = data
            except OSError as error:
                log.error("Cannot write %s, so a restart may repeat posts: %s", self._path, error)

    def _write(self, data: bytes) -> None:
        draft = self._path.with_name(f".{self._path.name}.new")
        # A game's id is its invitation.
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._path)

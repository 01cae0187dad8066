"""Where tournaments are kept: their logs, the index of running ones, and the secret of links."""

from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import datetime

import structlog
from msgspec import Struct, json

from dixit_bus.chance import random_hex
from dixit_bus.connection import Connection
from dixit_bus.errors import Conflict, Unreadable
from dixit_bus.jetstream.stream import Stream
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.store import layout, remains
from dixit_bus.store.log import Log
from dixit_bus.store.settings import Settings
from dixit_schemas.commit import Commit
from dixit_schemas.ids import GAME_ID
from dixit_schemas.tournament_events import TournamentEvent
from dixit_tournament.rules.fold import fold
from dixit_tournament.rules.state import Tournament

_COMMITS = json.Decoder(Commit[TournamentEvent])
_RUNNING = "dixit.settings.tournament.running"
_LINKS = "tournament.links"
_log = structlog.get_logger()


class _Secret(Struct):
    secret: str


class TournamentLog(Log[TournamentEvent]):
    def __init__(self, nc: Connection) -> None:
        super().__init__(Stream(nc, layout.TOURNAMENTS), "dixit.log.tournament", _COMMITS)


class Running:
    """The tournaments that are watched: all that a starting service must load."""

    def __init__(self, nc: Connection) -> None:
        self._stream = Settings(nc).stream

    async def ids(self) -> list[str]:
        return [found.rpartition(".")[2] for found in await self._stream.subjects(f"{_RUNNING}.*")]

    async def set(self, id: str, running: bool) -> None:
        stored = await self._stream.last(f"{_RUNNING}.{id}")
        if running and not stored:
            await self._stream.append(f"{_RUNNING}.{id}", b"{}")
        elif stored and not running:
            await self._stream.delete(stored.sequence)


def is_running(t: Tournament) -> bool:
    return bool(t.rounds) and t.ended_at is None


def is_watched(t: Tournament) -> bool:
    """Whether something may fall due with no command."""
    return t.ended_at is None and bool(t.rounds or t.setup.starts)


async def links_secret(nc: Connection) -> str:
    """Made on first use. Of two instances that race to make it, one wins."""
    settings = Settings(nc)
    while (found := await settings.get(_LINKS, _Secret)) is None:
        with suppress(Conflict):
            made = json.encode(_Secret(random_hex(32)))
            await settings.stream.append(f"dixit.settings.{_LINKS}", made, after=0)
    return found.secret


async def load(nc: Connection, id: str) -> Tournament | None:
    """Straight from the log, with no service."""
    if not GAME_ID.fullmatch(id):
        return None
    loaded = LoadedStream(id, TournamentLog(nc), fold)
    await loaded.catch_up()
    return loaded.state


async def load_all(nc: Connection) -> AsyncIterator[Tournament]:
    log = TournamentLog(nc)
    for subject in await log.stream.subjects(f"{log.prefix}.*.*"):
        id = subject.rpartition(".")[2]
        try:
            if t := await load(nc, id):
                yield t
        except Unreadable as error:
            _log.error("a tournament's log is unreadable", tournament=id, error=str(error))


async def ended_at(nc: Connection, id: str) -> datetime | None:
    """None while it is unfinished. Raises `LookupError` if there is no such tournament."""
    if (t := await load(nc, id)) is None:
        raise LookupError(id)
    return t.ended_at


async def reindex(nc: Connection) -> int:
    """Enter every running tournament in the index, and return their number.

    An entry too many is left alone: it may be of a round that is being seated just now.
    """
    ids = [t.id async for t in load_all(nc) if is_watched(t)]
    for id in ids:
        await Running(nc).set(id, True)
    return len(ids)


async def delete(nc: Connection, id: str) -> None:
    """Its games stay, as any finished games do."""
    log = TournamentLog(nc)
    await remains.note(nc)
    await log.stream.purge(log.subject(id))
    await Running(nc).set(id, False)

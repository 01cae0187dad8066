"""Where clubs are kept, and what can be done to them with no running service."""

from collections.abc import AsyncIterator

import structlog
from msgspec import json

from dixit_bus.connection import Connection
from dixit_bus.errors import Unreadable
from dixit_bus.jetstream.pull import id_in
from dixit_bus.jetstream.stream import Stream
from dixit_bus.projection import rows
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.waking import wake
from dixit_bus.store import layout, remains
from dixit_bus.store.log import Log
from dixit_club.rules.fold import fold
from dixit_club.rules.state import Club
from dixit_schemas.club_events import ClubEvent
from dixit_schemas.commit import Commit

_COMMITS = json.Decoder(Commit[ClubEvent])
_log = structlog.get_logger()


class ClubLog(Log[ClubEvent]):
    def __init__(self, nc: Connection) -> None:
        super().__init__(Stream(nc, layout.CLUBS), "dixit.log.club", _COMMITS)


async def load(nc: Connection, id: str) -> Club | None:
    loaded = LoadedStream(id, ClubLog(nc), fold)
    await loaded.catch_up()
    return loaded.state


async def load_all(nc: Connection) -> AsyncIterator[Club]:
    log = ClubLog(nc)
    for id in map(id_in, await log.stream.subjects(f"{log.prefix}.*.*")):
        try:
            if club := await load(nc, id):
                yield club
        except Unreadable as error:
            _log.error("a club's log is unreadable", club=id, error=str(error))


async def delete(nc: Connection, id: str) -> bool:
    """Its tournaments stay. False if there is no such club."""
    log = ClubLog(nc)
    found = await log.stream.counts(log.subject(id))
    if found:
        await remains.note(nc)
    await log.stream.purge(log.subject(id))
    await rows.forget(nc, id)
    await wake(nc, id)
    return bool(found)

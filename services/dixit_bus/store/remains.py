"""The note that something deleted is still in the server's files, until the store is wiped."""

from datetime import datetime

from msgspec import Struct

from dixit_bus.clock import now
from dixit_bus.connection import Connection
from dixit_bus.store.settings import LOCAL, SETTINGS, Settings

_NAME = f"{LOCAL}remains"


class Remains(Struct, frozen=True):
    """`since` is the earliest deletion, and `tried` the latest wipe that was begun."""

    since: datetime
    tried: datetime | None = None


async def read(nc: Connection) -> Remains | None:
    return await Settings(nc).get(_NAME, Remains)


async def write(nc: Connection, remains: Remains) -> None:
    await Settings(nc).put(_NAME, remains)


async def note(nc: Connection) -> None:
    """Call it before deleting."""
    if await read(nc) is None:
        await write(nc, Remains(now()))


async def clear(nc: Connection) -> None:
    await Settings(nc).stream.remove(SETTINGS + _NAME)

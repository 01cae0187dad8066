"""When this store was last backed up, whole and read back."""

from contextlib import suppress
from datetime import datetime

from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.store.settings import LOCAL, Settings

_NAME = f"{LOCAL}backup"


class _Latest(Struct, frozen=True):
    made: datetime


async def last_backup(nc: Nats) -> datetime | None:
    with suppress(Unreadable):
        latest = await Settings(nc).get(_NAME, _Latest)
        return latest.made if latest else None
    return None


async def note_backup(nc: Nats, made: datetime) -> None:
    """A store that is full or damaged must not make a good backup look like a failure."""
    with suppress(Unavailable, Unreadable):
        await Settings(nc).put(_NAME, _Latest(made))

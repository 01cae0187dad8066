"""When this host was last filled from a backup."""

from datetime import datetime

from msgspec import DecodeError, Struct
from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.errors import Unreadable
from dixit_bus.store.settings import LOCAL, Settings

_NAME = f"{LOCAL}restored"


class _Restored(Struct, frozen=True):
    time: datetime


async def note_restore(nc: Nats) -> None:
    await Settings(nc).put(_NAME, _Restored(now()))


async def last_restore(nc: Nats) -> datetime | None:
    try:
        restored = await Settings(nc).get(_NAME, _Restored)
    except (Unreadable, DecodeError):
        # It is only a hint, and lists of games must not fail for it.
        return None
    return restored.time if restored else None

"""The mark in a host's settings that says whether a restore is under way."""

from msgspec.structs import asdict
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.store.settings import LOCAL, Settings
from dixit_operator.backup.file import Header

_NAME = f"{LOCAL}restoring"


class _Mark(Header, frozen=True):
    finished: bool = False


async def mark(nc: Nats, backup: Header, finished: bool) -> None:
    """Finishing is a write, too: a removal could be forgotten in a crash."""
    await Settings(nc).put(_NAME, _Mark(**asdict(backup), finished=finished))


async def unfinished_restore(nc: Nats) -> Header | None:
    found = await Settings(nc).get(_NAME, _Mark)
    return found if found and not found.finished else None


async def refuse_half_restored(nc: Nats) -> None:
    """Services would take half a log for a whole one, and deal and score on from there."""
    if begun := await unfinished_restore(nc):
        raise SetupError(
            f"Restoring the backup of {begun.made:%Y-%m-%d %H:%M} UTC has not finished. "
            "Run `dixit-host restore` again with that file."
        )

"""The mark in a host's settings that says whether a restore is under way."""

from msgspec.structs import asdict
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.store.settings import LOCAL, SETTINGS, Settings
from dixit_operator.backup.file import Header
from dixit_operator.maintenance.index_scan import PLACES

_NAME = f"{LOCAL}restoring"


class _Mark(Header, frozen=True):
    # Release 0.1.0 did not say: it purged the mark, which NATS can forget in a crash.
    finished: bool | None = None


async def mark(nc: Nats, backup: Header, finished: bool) -> None:
    """Finishing is a write, too: a removal could be forgotten in a crash."""
    await Settings(nc).put(_NAME, _Mark(**asdict(backup), finished=finished))


async def unfinished_restore(nc: Nats) -> Header | None:
    settings = Settings(nc)
    found = await settings.get(_NAME, _Mark)
    if found and found.finished is None:
        return None if await _index_was_kept_since(settings) else found
    return found if found and not found.finished else None


async def _index_was_kept_since(settings: Settings) -> bool:
    """Only a restore's last step and a running janitor write the janitor's places."""
    marked = await settings.stream.last(SETTINGS + _NAME)
    return bool(marked and await settings.stream.next(f"{SETTINGS}{PLACES}*", marked.sequence))


async def refuse_half_restored(nc: Nats) -> None:
    """Services would take half a log for a whole one, and deal and score on from there."""
    if begun := await unfinished_restore(nc):
        raise SetupError(
            f"Restoring the backup of {begun.made:%Y-%m-%d %H:%M} UTC has not finished. "
            "Run `dixit-host restore` again with that file."
        )

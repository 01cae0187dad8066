"""The mark that stands in a host's settings while a restore is under way."""

from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.store.settings import Settings
from dixit_operator.backup.file import Header
from dixit_operator.backup.locations import LOCAL

MARK = f"{LOCAL}restoring"


async def refuse_half_restored(nc: Nats) -> None:
    """Services would take half a log for a whole one, and deal and score on from there."""
    if begun := await Settings(nc).get(MARK, Header):
        raise SetupError(
            f"Restoring the backup of {begun.made:%Y-%m-%d %H:%M} UTC has not finished. "
            "Run `dixit-host restore` again with that file."
        )

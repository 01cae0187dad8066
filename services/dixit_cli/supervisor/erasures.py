"""Erasures that have been asked for. They wait in the data folder until its store is next opened.

A running host sees one, stops, and opens its store again. So a crash needs no special case.
"""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import aclosing, suppress
from datetime import datetime, timedelta
from pathlib import Path

from msgspec import Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.store import remains
from dixit_bus.store.index import Index
from dixit_bus.store.remains import Remains
from dixit_cli.supervisor.folder import Folder
from dixit_operator.whole_file import sync

WIPE_WHEN_QUIET = timedelta(days=1)
WIPE_REGARDLESS = timedelta(days=28)

_PLACE = "erasures"
_LOOK_SECONDS = 60


class Erasure(Struct, frozen=True):
    """With no `name`, only what has been deleted is wiped. `traces` are those that were shown.

    One that is `by_hand` also removes the store's spare copies, and is answered.
    """

    name: str | None = None
    traces: tuple[str, ...] = ()
    by_hand: bool = True


class Outcome(Struct, frozen=True):
    failure: str | None = None


class Erasures:
    def __init__(self, folder: Folder) -> None:
        self._folder, self._path = folder, folder.path / _PLACE
        # There while a running host has stopped for an erasure, and until it is ready again.
        self.pause = self._path / "pause"

    def ask(self, erasure: Erasure) -> str:
        id = secrets.token_hex(8)
        self._folder.write(f"{_PLACE}/{id}.json", json.encode(erasure))
        return id

    def are_waiting(self) -> bool:
        return self._path.is_dir() and any(self._path.glob("*.json"))

    def waiting(self) -> Iterator[tuple[str, Erasure | None]]:
        for file in sorted(self._path.glob("*.json")):
            yield file.stem, self._folder.read(f"{_PLACE}/{file.name}", Erasure)

    def close(self, id: str, outcome: Outcome | None) -> None:
        """The request is the one record that holds the name."""
        if outcome:
            self._folder.write(f"{_PLACE}/{id}.outcome", json.encode(outcome))
        for file in self._path / f"{id}.json", *self._path.glob("*.json.draft"):
            file.unlink(missing_ok=True)
        sync(self._path)

    def take_outcome(self, id: str) -> Outcome | None:
        if (self._path / f"{id}.json").exists():
            return None
        outcome = self._folder.read(f"{_PLACE}/{id}.outcome", Outcome)
        (self._path / f"{id}.outcome").unlink(missing_ok=True)
        return outcome or Outcome("The request was removed before it was carried out.")


def spare_copies(folder: Folder) -> list[Path]:
    """What upgrades, mending and repairs have set aside. None of it can be rewritten."""
    patterns = "jetstream.until-*", "damaged", "removed-*-[0-9]*"
    return sorted(path for pattern in patterns for path in folder.path.glob(pattern))


async def keep_wiping(nc: Nats, erasures: Erasures) -> None:
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        with suppress(Unavailable, Unreadable):
            await wipe_if_due(nc, erasures, now())


async def wipe_if_due(nc: Nats, erasures: Erasures, time: datetime) -> None:
    """One that fails, as for want of space, is not tried again for a day."""
    found = await remains.read(nc)
    if found is None or time - (found.tried or found.since) < WIPE_WHEN_QUIET:
        return
    if time - found.since >= WIPE_REGARDLESS or await _is_quiet(nc):
        await remains.write(nc, Remains(found.since, time))
        erasures.ask(Erasure(by_hand=False))


async def _is_quiet(nc: Nats) -> bool:
    async with aclosing(Index(nc).scan("live")) as entries:
        async for _, entry in entries:
            if entry.awake:
                return False
    return True

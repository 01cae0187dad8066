"""Copying a running host into one file.

Whatever names something else is copied before it: settings, tournaments, games, decks. So nothing
in a backup points to what the backup lacks.
"""

import os
import secrets
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.errors import SetupError
from dixit_bus.store.game_log import unpacked
from dixit_bus.store.objects import Objects
from dixit_operator.backup.file import Census, Contents, Kind, Record, Writer
from dixit_operator.backup.locations import LOCAL, SETTINGS, Place, places
from dixit_operator.backup.restore_mark import refuse_half_restored
from dixit_operator.backup.walk import name_in, walk


async def back_up(nc: Nats, path: Path) -> Contents:
    await refuse_half_restored(nc)
    census = Census()
    with private_file(path) as file:
        writer = Writer(file, secrets.token_hex(8), now())
        async for record in records(nc):
            writer.add(record)
            census.add(record)
        writer.finish()
    return census.contents


async def records(nc: Nats) -> AsyncIterator[Record]:
    place = places(nc)
    async for record in _settings(place["setting"]):
        yield record
    async for record in _copy("tournament", place["tournament"]):
        yield record
    async for record in _games(place["commit"], place["archived"]):
        yield record
    async for record in _copy("chat", place["chat"]):
        yield record
    async for record in _decks(nc):
        yield record


async def _settings(place: Place) -> AsyncIterator[Record]:
    """By name, because a walk would miss one that is overwritten meanwhile."""
    for subject in await place.stream.subjects(place.pattern):
        name = subject.removeprefix(SETTINGS)
        if not name.startswith(LOCAL) and (stored := await place.stream.last(subject)):
            record = Record("setting", name, stored.data)
            if record.is_well_named:
                yield record


async def _games(log: Place, archive: Place) -> AsyncIterator[Record]:
    """The log as of one moment. A game enters the archive before it leaves the log."""
    logged: set[str] = set()
    async for record in _copy("commit", log):
        logged.add(record.name)
        yield record
    # A game that was archived or deleted meanwhile may have been copied in part.
    for id in sorted(logged):
        if await log.stream.last(log.subject(id)) is None:
            logged.remove(id)
            yield Record("withdrawn", id)
    async for record in _copy("archived", archive):
        if record.name in logged:
            yield Record("withdrawn", record.name)
        yield record._replace(data=unpacked(record.data))


async def _copy(kind: Kind, place: Place) -> AsyncIterator[Record]:
    async for stored in walk(place.stream, place.pattern):
        record = Record(kind, name_in(stored), stored.data)
        # No service ever reads a message under any other subject.
        if record.is_well_named and place.subject(record.name) == stored.subject:
            yield record


async def _decks(nc: Nats) -> AsyncIterator[Record]:
    objects = Objects(nc)
    async for name in objects.names():
        if (data := await objects.get(name)) is not None:
            yield Record("deck", name, data)


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """It appears whole and on the disk, or not at all, and only this user can read it."""
    try:
        with tempfile.TemporaryDirectory(".part", f".{path.name}.", path.parent) as folder:
            draft = Path(folder, path.name)
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        directory = os.open(path.parent, os.O_RDONLY)
        os.fsync(directory)
        os.close(directory)
    except OSError as error:
        raise SetupError(f"Cannot write {path} ({error.strerror}).") from error

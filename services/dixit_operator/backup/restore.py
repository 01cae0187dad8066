"""Filling an empty host from a backup."""

import asyncio
from collections.abc import Iterable
from typing import IO

import nats.errors
from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.pull import TIMEOUT
from dixit_bus.store.game_log import packed
from dixit_bus.store.index import Index
from dixit_bus.store.objects import Objects
from dixit_bus.store.settings import Settings
from dixit_operator.backup.file import Census, Header, Kind, Reader, Record
from dixit_operator.backup.locations import SETTINGS, places
from dixit_operator.backup.restore_mark import MARK, refuse_half_restored
from dixit_operator.maintenance.rebuild import Rebuilt, rebuild
from dixit_schemas import subjects

_HISTORY: tuple[Kind, ...] = ("commit", "archived", "tournament")
_MESSAGES_AT_ONCE = 64
_BYTES_AT_ONCE = 2**20


class Checked(Struct, frozen=True):
    header: Header
    census: Census


def check(file: IO[bytes]) -> Checked:
    """Read the whole file, and touch nothing else."""
    reader, census = Reader(file), Census()
    for record in reader:
        census.add(record)
    return Checked(reader.header, census)


async def restore(nc: Nats, file: IO[bytes], checked: Checked, replicas: int = 1) -> Rebuilt:
    settings, place = Settings(nc), places(nc)
    if await settings.get(MARK, Header) != checked.header:
        await refuse_half_restored(nc)
        await _refuse_unless_empty(nc)
    await _refuse_unless_stopped(nc)
    if (largest := checked.census.largest_message) > nc.max_payload:
        raise SetupError(f"Raise this NATS server's max_payload to {largest}. Nothing was changed.")

    await settings.put(MARK, checked.header)
    derived = [place["chat"].stream, *Index(nc).streams.values()]
    for stream in [place[kind].stream for kind in _HISTORY] + derived:
        await stream.purge(">")
    withdrawn = checked.census.withdrawn
    wanted = (r for r in Reader(file) if r.kind != "commit" or r.name not in withdrawn)
    await _store(nc, wanted, replicas)
    rebuilt = await rebuild(nc)
    await settings.stream.purge(SETTINGS + MARK)
    return rebuilt


async def _refuse_unless_empty(nc: Nats) -> None:
    for kind in _HISTORY:
        if await places(nc)[kind].stream.next(">", 1):
            raise SetupError(
                "This host already has games or tournaments. "
                "Restore into an empty folder, with --data. Nothing was changed."
            )


async def _refuse_unless_stopped(nc: Nats) -> None:
    for service in ("game", "deck", "scoring", "tournament"):
        try:
            await nc.request(subjects.health(subjects.OPERATOR, service), b"", TIMEOUT)
        except nats.errors.NoRespondersError:
            continue
        except nats.errors.TimeoutError:
            pass
        raise SetupError(f"The {service} service is running. Stop the host. Nothing was changed.")


async def _store(nc: Nats, records: Iterable[Record], replicas: int) -> None:
    place = places(nc)
    batch: list[Record] = []

    async def flush() -> None:
        # One connection delivers in the order of sending, so each game keeps its order.
        appends = (place[k].stream.append(place[k].subject(name), data) for k, name, data in batch)
        await asyncio.gather(*appends)
        batch.clear()

    for record in records:
        if record.kind == "deck":
            await Objects(nc, replicas).put(record.name, record.data)
        elif record.kind == "archived":
            batch.append(record._replace(data=packed(record.data)))
        elif record.kind != "withdrawn":
            batch.append(record)
        if len(batch) == _MESSAGES_AT_ONCE or sum(len(r.data) for r in batch) > _BYTES_AT_ONCE:
            await flush()
    await flush()

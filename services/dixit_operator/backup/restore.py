"""Filling an empty host from a backup."""

import asyncio
import hashlib
from collections.abc import Iterable
from typing import IO

import nats.errors
from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.pull import TIMEOUT, id_in
from dixit_bus.store.game_log import packed
from dixit_bus.store.last_restore import note_restore
from dixit_bus.store.objects import Objects
from dixit_operator.backup.file import Census, Header, Kind, Reader, Record
from dixit_operator.backup.locations import places
from dixit_operator.backup.restore_mark import mark, refuse_half_restored, unfinished_restore
from dixit_operator.backup.walk import walk
from dixit_operator.maintenance.rebuild import Rebuilt, rebuild
from dixit_schemas import subjects

_HISTORY: tuple[Kind, ...] = ("commit", "archived", "tournament", "club")
_LISTS: tuple[Kind, ...] = ("commit", "tournament", "club", "chat")
_MESSAGES_AT_ONCE = 64
_BYTES_AT_ONCE = 2**20


class Checked(Struct, frozen=True):
    header: Header
    census: Census


def check_file(file: IO[bytes]) -> Checked:
    """Read the whole file, and touch nothing else."""
    reader, census = Reader(file), Census()
    for record in reader:
        census.add(record)
    return Checked(reader.header, census)


async def begin(nc: Nats, checked: Checked) -> None:
    """From here to `finish`, no service starts."""
    begun = await unfinished_restore(nc)
    if begun is None or begun.id != checked.header.id:
        await refuse_half_restored(nc)
        await _refuse_unless_empty(nc)
    await _refuse_unless_stopped(nc)
    if (largest := checked.census.largest_message) > nc.max_payload:
        raise SetupError(f"Raise this NATS server's max_payload to {largest}. Nothing was changed.")
    await mark(nc, checked.header, finished=False)


async def fill(nc: Nats, file: IO[bytes], checked: Checked, replicas: int = 1) -> Rebuilt:
    kept = await _make_way(nc, Reader(file))
    kept |= {("commit", game) for game in checked.census.withdrawn}
    await _store(nc, (r for r in Reader(file) if (r.kind, r.name) not in kept), replicas)
    return await rebuild(nc)


async def finish(nc: Nats, checked: Checked) -> None:
    await note_restore(nc)
    await mark(nc, checked.header, finished=True)


async def _make_way(nc: Nats, backup: Iterable[Record]) -> set[tuple[Kind, str]]:
    """Clear what an interrupted restore has stored. Returns what must stay as it is.

    Only what ends in a message of the backup is cleared, so nothing is lost, whatever the host
    has been through since.
    """
    place, ends = places(nc), dict[tuple[Kind, str], bytes]()
    for kind in _LISTS:
        async for stored in walk(place[kind].stream, place[kind].pattern):
            ends[kind, id_in(stored.subject)] = hashlib.sha256(stored.data).digest()
    for kind, name, data in backup if ends else ():
        if (kind, name) in ends and ends[kind, name] == hashlib.sha256(data).digest():
            await place[kind].stream.purge(place[kind].subject(name))
            del ends[kind, name]
    kept = set(ends)
    for subject in await place["archived"].stream.subjects(place["archived"].pattern):
        game = id_in(subject)
        kept |= {("commit", game), ("archived", game)}
    return kept


async def _refuse_unless_empty(nc: Nats) -> None:
    for kind in _HISTORY:
        if (await places(nc)[kind].stream.state()).messages:
            raise SetupError(
                "This host already has games, tournaments or clubs. "
                "Restore into an empty folder, with --data. Nothing was changed."
            )


async def _refuse_unless_stopped(nc: Nats) -> None:
    for service in ("game", "deck", "scoring", "tournament", "club"):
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
        elif record.kind in place:
            batch.append(record)
        if len(batch) == _MESSAGES_AT_ONCE or sum(len(r.data) for r in batch) > _BYTES_AT_ONCE:
            await flush()
    await flush()

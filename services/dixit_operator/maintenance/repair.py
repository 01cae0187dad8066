"""Taking messages that are no part of a game out of its subject."""

from typing import NamedTuple

from msgspec import DecodeError, Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.runtime.waking import wake
from dixit_bus.store.game_log import GameLog
from dixit_operator.backup.walk import walk
from dixit_operator.inspect.standing import advance, standing_of
from dixit_operator.maintenance.rebuild import Rebuilt, reindex
from dixit_schemas.commit import FORMAT
from dixit_schemas.ids import GameId


class Finding(NamedTuple):
    """`last_commit` is None if the log holds nothing that the archive does not."""

    foreign: list[Stored]
    last_commit: Stored | None


class _Claim(Struct):
    format: int
    number: int = 0


async def examine(nc: Nats, id: GameId) -> Finding:
    """Foreign is what is no commit, or a repeat. Refuses unless the rest is the whole game."""
    log = GameLog(nc)
    messages = [stored async for stored in walk(log.stream, log.subject(id))]
    archived = await log.read(id) if await log.is_archived(id) else []
    in_archive = {stored.data for stored in archived}
    foreign, last_commit = [], None
    try:
        if await log.stream.is_damaged(log.subject(id)):
            raise Unreadable("one of its messages is damaged on the disk")
        standing = standing_of(log, id, archived)
        for stored in messages:
            if stored.data in in_archive:
                continue
            if not _may_be_a_move(stored, standing.number if standing else 0):
                foreign.append(stored)
            elif archived:
                raise Unreadable(f"message {stored.sequence} goes on from the archived game")
            else:
                standing, last_commit = advance(log, id, standing, stored), stored
    except Unreadable as error:
        raise SetupError(
            f"Repair could lose moves of game {id}, so nothing was changed: {error}."
        ) from error
    return Finding(foreign, last_commit)


async def remove_foreign(nc: Nats, id: GameId, finding: Finding) -> None:
    """The game stays unreadable, and so unwritten, until the last step. It can be repeated."""
    log = GameLog(nc)
    if finding.foreign:
        await log.snapshots.remove(log.subject(id))
        if finding.last_commit is None:
            await log.stream.purge(log.subject(id))
        else:
            for stored in finding.foreign:
                await log.stream.delete(stored.sequence)
    await reindex(nc, id, 1, Rebuilt())
    # The janitor passed over it while it was unreadable, and only looks at what is newly written.
    if (entry := await log.index.get(id)) and entry.state == "ended" and not entry.awake:
        await log.index.put(entry)
    await wake(nc, id)
    await nc.flush()


def _may_be_a_move(stored: Stored, events_so_far: int) -> bool:
    try:
        claim = json.decode(stored.data, type=_Claim)
    except (DecodeError, UnicodeError, RecursionError):
        return False
    return claim.format > FORMAT or claim.number > events_so_far

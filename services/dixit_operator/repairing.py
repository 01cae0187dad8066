"""Taking messages that are no part of a game out of its subject."""

from msgspec import DecodeError, Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.game_log import GameLog
from dixit_bus.index import Index
from dixit_bus.log import Log
from dixit_bus.pull import Stored
from dixit_operator.folding import Standing, advance, standing_of
from dixit_operator.rebuilding import Rebuilt, reindex
from dixit_operator.waking import wake
from dixit_schemas.commit import FORMAT
from dixit_schemas.ids import GameId


class _Claim(Struct):
    format: int
    number: int = 0


async def foreign_messages(nc: Nats, id: GameId) -> list[Stored]:
    """Those that are no commit, or a repeat. Refuses if the rest is not the whole game."""
    log = GameLog(nc)
    standing, foreign = None, []
    # The subject itself, even if the game is archived: that is where the services look first.
    messages = await Log.read(log, id)
    if await log.is_archived(id):
        archived = await log.read(id)
        own = {stored.data for stored in archived}
        messages = [stored for stored in messages if stored.data not in own]
        standing = standing_of(log, id, archived)
    for stored in messages:
        if _may_be_a_move(stored, standing.number if standing else 0):
            standing = _or_refuse(log, id, standing, stored)
        else:
            foreign.append(stored)
    return foreign


async def remove(nc: Nats, id: GameId, foreign: list[Stored]) -> None:
    """Services gave the game up, and have to be told to take it on again."""
    for stored in foreign:
        await GameLog(nc).stream.delete(stored.sequence)
    await reindex(nc, id, 1, Rebuilt())
    # The janitor passed over it while it was unreadable, and only looks at what is newly written.
    if (entry := await Index(nc).get(id)) and entry.state == "ended" and not entry.awake:
        await Index(nc).put(entry)
    await wake(nc, id)
    await nc.flush()


def _may_be_a_move(stored: Stored, events_so_far: int) -> bool:
    try:
        claim = json.decode(stored.data, type=_Claim)
    except (DecodeError, UnicodeError, RecursionError):
        return False
    return claim.format > FORMAT or claim.number > events_so_far


def _or_refuse(log: GameLog, id: GameId, before: Standing | None, stored: Stored) -> Standing:
    try:
        return advance(log, id, before, stored)
    except Unreadable as error:
        raise SetupError(
            f"Repair could lose moves of game {id}, so nothing was changed: {error}."
        ) from error

"""Remaking the index from the log alone, while services may be writing both.

The game service remembers what it wrote, and does not write it again. So an entry that is right is
left alone, and one that is remade for an unfinished game always says `awake`, which is never wrong.
"""

from collections import Counter
from collections.abc import AsyncIterator
from datetime import timedelta

from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.jetstream.pull import id_in
from dixit_bus.projection import rows as projections
from dixit_bus.runtime.waking import wake
from dixit_bus.store.game_log import ARCHIVED, GameLog
from dixit_bus.store.index import Index, entry_in
from dixit_bus.store.settings import Settings
from dixit_game.index_entries import describes, entry_for, needs_a_service
from dixit_operator.backup.locations import places
from dixit_operator.backup.walk import damaged, walk
from dixit_operator.inspect.standing import Standing, standing_of
from dixit_operator.maintenance.index_scan import forget_places
from dixit_schemas.ids import GAME_ID, GameId
from dixit_schemas.listing import IndexEntry
from dixit_tournament import store as tournaments

_ATTEMPTS = 5
# A new game's entry is written just before its first commit.
_BEING_CREATED = timedelta(minutes=1)


class Rebuilt(Struct):
    """`incomplete` games are imports or forks that were cut short, or are going on.

    `lost` games had an entry and no log. Their entries have been removed.
    """

    games: int = 0
    written: int = 0
    removed: int = 0
    unreadable: dict[GameId, str] = {}
    incomplete: list[GameId] = []
    lost: list[GameId] = []


async def rebuild(nc: Nats) -> Rebuilt:
    report, seen = Rebuilt(), set[GameId]()
    await GameLog(nc).snapshots.stream.purge(">")
    await _empty_damaged_shelves(Index(nc))
    async for id, start in _games(nc):
        if id not in seen and GAME_ID.fullmatch(id):
            seen.add(id)
            await reindex(nc, id, start, report)
    await _remove_strays(nc, seen, report)
    await tournaments.reindex(nc)
    await projections.discard(nc)
    await forget_places(Settings(nc))
    await nc.flush()
    return report


async def reindex(nc: Nats, id: GameId, start: int, report: Rebuilt) -> None:
    """Bring one game's entry up to date. No commit of it lies before sequence `start`."""
    log, written = GameLog(nc), False
    for attempts_left in reversed(range(_ATTEMPTS)):
        try:
            messages = await log.read(id, start)
            standing = standing_of(log, id, messages)
            # Services look in the log before the archive, so a stray message there stops them too.
            archived = bool(messages) and messages[0].sequence >= ARCHIVED
            if archived and (stray := await log.stream.last(log.subject(id))):
                log.decode(stray)
        except (Unreadable, Unavailable) as error:
            # It may have moved to the archive in the middle of being read.
            if attempts_left:
                continue
            if isinstance(error, Unavailable):
                raise
            report.unreadable[id] = str(error)
            break
        if standing is None:
            return
        if standing.incomplete:
            report.incomplete.append(id)
            break
        entry = await log.index.get(id)
        if entry and _is_right(entry, standing, messages[0].sequence):
            break
        unfinished = standing.game.phase != "ended"
        first = 1 if archived else messages[0].sequence
        await log.index.put(
            entry_for(standing.game, standing.updated, first, standing.number, awake=unfinished)
        )
        written = True
        if unfinished:
            await log.index.remove(id, "over")
        if unfinished or (entry and entry.awake):
            await wake(nc, id)
        # If the game went on meanwhile, that may have overwritten a newer entry.
        if await log.last(id) == messages[-1]:
            break
    report.games += 1
    report.written += written


async def _empty_damaged_shelves(index: Index) -> None:
    for stream in index.streams.values():
        walked = Counter([stored.subject async for stored in walk(stream, ">")])
        if [subject async for subject in damaged(stream, ">", walked)]:
            await stream.purge(">")


def _is_right(entry: IndexEntry, standing: Standing, first_sequence: int) -> bool:
    game = standing.game
    if entry.first_sequence > first_sequence or entry.published > standing.number:
        return False
    if entry.awake:
        return describes(entry, game)
    at_rest = entry_for(game, standing.updated, entry.first_sequence, standing.number, awake=False)
    return entry == at_rest and not needs_a_service(game)


async def _games(nc: Nats) -> AsyncIterator[tuple[GameId, int]]:
    """Each game and where it begins, in the order of ending, which the janitor relies on."""
    log, archive = places(nc)["commit"], places(nc)["archived"]
    begins: dict[GameId, int] = {}
    async for stored in walk(log.stream, log.pattern):
        id = id_in(stored.subject)
        begins[id] = begins.pop(id, stored.sequence)
    async for stored in walk(archive.stream, archive.pattern):
        yield id_in(stored.subject), 1
    for id, start in begins.items():
        yield id, start


async def _remove_strays(nc: Nats, games: set[GameId], report: Rebuilt) -> None:
    log = GameLog(nc)
    for shelf, stream in log.index.streams.items():
        async for stored in walk(stream, f"dixit.index.{shelf}.*.*"):
            if entry := entry_in(stored):
                is_new = not entry.published and abs(now() - entry.updated) < _BEING_CREATED
                try:
                    if entry.game in games or is_new or await log.last(entry.game):
                        continue
                except Unreadable as error:
                    report.unreadable[entry.game] = str(error)
                    continue
                if await log.events_lost(entry.game):
                    report.lost.append(entry.game)
            await stream.delete(stored.sequence)
            report.removed += 1

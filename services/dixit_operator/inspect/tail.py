"""Following the log itself, so that events show even while the services are down."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from cachetools import LRUCache
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unreadable
from dixit_bus.jetstream.pull import Stored, id_in
from dixit_bus.store.game_log import GameLog
from dixit_operator.inspect import history
from dixit_operator.inspect.history import Step, walk
from dixit_schemas.ids import GameId

_GAMES_REMEMBERED = 10_000


async def follow(
    nc: Nats, after: int, game: GameId | None = None
) -> AsyncGenerator[tuple[GameId, Step | Unreadable], None]:
    """Each event stored after that sequence, in one game or in any. It never ends."""
    log = GameLog(nc)
    last: LRUCache[GameId, Step] = LRUCache(_GAMES_REMEMBERED)
    subject = log.subject(game) if game else f"{log.prefix}.*.*"
    async with aclosing(log.stream.follow([subject], after + 1)) as batches:
        async for batch in batches:
            for stored in batch:
                id = id_in(stored.subject)
                try:
                    for step in await _steps(log, id, stored, last.get(id)):
                        last[id] = step
                        yield id, step
                except Unreadable as error:
                    yield id, error


async def _steps(log: GameLog, id: GameId, stored: Stored, last: Step | None) -> list[Step]:
    commit = log.decode(stored)
    if commit.number == 1:
        return list(walk(id, [commit]))
    if last is None or last.number + 1 != commit.number:
        whole = await history.load(log.stream.nc, id)
        earlier = [c for c in whole.commits if c.number < commit.number] if whole else []
        *_, last = None, *walk(id, earlier)
    return list(walk(id, [commit], last))

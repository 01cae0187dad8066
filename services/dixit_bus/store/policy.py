"""The operator's policy, and whether it lets one more game in."""

import asyncio
from contextlib import aclosing
from datetime import datetime, timedelta
from hmac import compare_digest

from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.clock import elapsed, now
from dixit_bus.errors import NoSuchStream
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_bus.store.index import Index
from dixit_bus.store.settings import Settings
from dixit_schemas.ids import key_of
from dixit_schemas.listing import IndexEntry
from dixit_schemas.policy import Policy
from dixit_schemas.replies import Reason, Refused

# The rest of the storage cap is left for running games to finish in.
SHARE_FOR_NEW_GAMES = 0.9
DESERTED_AFTER = timedelta(days=7)

_NAME = "policy"
_FRESH_SECONDS = 1
_ENTRIES_READ_A_SECOND = 1_000
_STORES = (
    *(layout.GAMES, layout.ARCHIVE, layout.TOURNAMENTS, layout.LIVE, layout.OVER, layout.CHAT),
    *(layout.SNAPSHOTS, layout.DECKS, layout.CLUBS, layout.PROJECTIONS),
)
_KEY_NEEDED = Refused(Reason.KEY_NEEDED, "This host needs a key to create games. Ask its operator.")
_WRONG_KEY = Refused(Reason.KEY_NEEDED, "That is not this host's key. Ask its operator.")
_NO_TABLE = Refused(Reason.HOST_FULL, "Every table on this host is taken. Try again later.")
_NO_ROOM = Refused(Reason.HOST_FULL, "This host has no room for more games. Tell its operator.")


class Usage(Struct, frozen=True):
    live_games: int = 0
    finished_games: int = 0
    stored_bytes: int = 0


async def read_policy(nc: Nats) -> Policy:
    return await Settings(nc).get(_NAME, Policy) or Policy()


async def write_policy(nc: Nats, policy: Policy) -> None:
    await Settings(nc).put(_NAME, policy)


async def read_usage(nc: Nats) -> Usage:
    """From the server's own counters, so it costs the same however much is stored."""
    sizes = dict(zip(_STORES, await asyncio.gather(*(_size(nc, s) for s in _STORES)), strict=True))
    stored = sum(size for _, size in sizes.values())
    return Usage(sizes[layout.LIVE][0], sizes[layout.OVER][0], stored)


def is_deserted(entry: IndexEntry, time: datetime) -> bool:
    """Paused because nobody plays, or long untouched with no deadline to move it on.

    Nothing is written, so whoever comes back just goes on.
    """
    quiet = entry.wake_at is None and time - entry.updated >= DESERTED_AFTER
    return entry.state != "ended" and (entry.paused == "deserted" or quiet)


async def count_deserted(nc: Nats) -> int:
    """It reads every unfinished game's entry. A tournament's tables are its organiser's to end."""
    time = now()
    async with aclosing(Index(nc).scan("live")) as entries:
        # An entry that is written during the scan comes twice.
        found = {e.game: is_deserted(e, time) and not e.tournament async for _, e in entries}
    return sum(found.values())


def refusal_at(usage: Usage, policy: Policy, deserted: int, admitted: int = 0) -> Refused | None:
    """`admitted` counts the games that were let in since `usage` was read."""
    most_games, most_bytes = policy.max_live_games, policy.max_bytes
    if most_bytes is not None and usage.stored_bytes >= SHARE_FOR_NEW_GAMES * most_bytes:
        return _NO_ROOM
    if most_games is not None and max(usage.live_games - deserted, 0) + admitted >= most_games:
        return _NO_TABLE
    return None


class Gate:
    """It asks NATS once a second at most, however many games are created."""

    def __init__(self, nc: Nats) -> None:
        self._nc = nc
        self._policy = Policy()
        self._usage = Usage()
        self._admitted = 0
        self._stale_at = 0.0
        self._deserted = 0
        self._recount_at = 0.0
        self._reading: asyncio.Task[None] | None = None

    async def check(self, anonymous: bool, create_key: str | None = None) -> Refused | None:
        if elapsed() >= self._stale_at:
            if self._reading is None or self._reading.done():
                self._reading = asyncio.create_task(self._read())
            await asyncio.shield(self._reading)
        if anonymous and (key := self._policy.create_key):
            if not create_key:
                return _KEY_NEEDED
            if not compare_digest(key_of(create_key.strip()), key):
                return _WRONG_KEY
        refused = refusal_at(self._usage, self._policy, self._deserted, self._admitted)
        self._admitted += refused is None
        return refused

    async def _read(self) -> None:
        policy = await read_policy(self._nc)
        capped = policy.max_live_games is not None or policy.max_bytes is not None
        usage = await read_usage(self._nc) if capped else Usage()
        if policy.max_live_games is not None and elapsed() >= self._recount_at:
            self._deserted = await count_deserted(self._nc)
            self._recount_at = elapsed() + usage.live_games / _ENTRIES_READ_A_SECOND
        self._policy, self._usage, self._admitted = policy, usage, 0
        self._stale_at = elapsed() + _FRESH_SECONDS


async def _size(nc: Nats, stream: str) -> tuple[int, int]:
    try:
        state = await Stream(nc, stream).state()
    except NoSuchStream:
        return 0, 0
    return state.messages, state.bytes

"""Archiving finished games, and dropping those that the policy no longer keeps.

The index only says where to look: each game's own log decides. Every step can be repeated, so a
crash or a second janitor costs time and nothing else.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from datetime import datetime, timedelta
from time import monotonic

import structlog
from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unreadable
from dixit_bus.runtime.waking import wake
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.policy import is_deserted, read_policy
from dixit_bus.store.settings import Settings
from dixit_game.index_entries import entry_for
from dixit_operator.inspect.standing import read_standing
from dixit_operator.maintenance.delete import clear_remains, delete_game
from dixit_operator.maintenance.index_scan import aged, newly_aged
from dixit_operator.maintenance.tournament_needs import TournamentNeeds
from dixit_schemas import limits
from dixit_schemas.listing import IndexEntry

# Room for clocks that differ, and for a command that is still on its way to the log.
MARGIN = timedelta(minutes=10)
ARCHIVE_AFTER = timedelta(seconds=limits.AFTERWORD_SECONDS) + MARGIN
# A game that has only gone quiet may be a slow one. It is given the longest deadline there is.
KEEP_QUIET_GAMES = timedelta(seconds=limits.LONGEST_DEADLINE_SECONDS)

_DESERTED_A_PASS = 1_000
_log = structlog.get_logger()


class Swept(Struct):
    archived: int = 0
    deleted: int = 0
    strays: int = 0


async def sweep(nc: Nats, time: datetime) -> Swept:
    """Do all that is due at that time."""
    janitor = _Pass(nc, time)
    policy = await read_policy(nc)
    if policy.keep_finished_seconds is not None:
        await janitor.drop_finished(timedelta(seconds=policy.keep_finished_seconds))
    if policy.keep_deserted_seconds is not None:
        await janitor.drop_deserted(timedelta(seconds=policy.keep_deserted_seconds))
    await janitor.archive_finished()
    await janitor.finish_deletions()
    await janitor.clear_strays()
    return janitor.swept


class _Pass:
    def __init__(self, nc: Nats, time: datetime) -> None:
        self.swept = Swept()
        self._nc = nc
        self._time = time
        self._log, self._settings = GameLog(nc), Settings(nc)
        self._tournaments = TournamentNeeds(nc)

    async def drop_finished(self, keep: timedelta) -> None:
        # What is dropped leaves the shelf, so this needs no place to go on from.
        async for _, entry in aged(self._log.index, "over", self._time, keep):
            await _gently(self._drop, entry, keep)

    async def drop_deserted(self, keep: timedelta) -> None:
        due = []
        async with aclosing(self._log.index.scan("live")) as entries:
            async for _, entry in entries:
                old = self._has_been_deserted(entry, keep)
                if old and not await self._tournaments.needs(entry.tournament, self._time - keep):
                    due.append(entry)
                if len(due) == _DESERTED_A_PASS:
                    break
        for entry in due:
            await _gently(self._drop, entry, keep)

    async def archive_finished(self) -> None:
        finished = newly_aged(self._log.index, self._settings, "over", self._time, ARCHIVE_AFTER)
        async for entry in finished:
            await _gently(self._archive, entry, ARCHIVE_AFTER)

    async def finish_deletions(self) -> None:
        """A service may have written an entry or a chat message just as its game was deleted."""
        async for id in self._log.deletions.before(self._time - MARGIN):
            with suppress(Unreadable):
                if await self._log.last(id) is None:
                    await clear_remains(self._nc, id)

    async def clear_strays(self) -> None:
        """A crash can leave an entry with no game, and it would count against the cap for good."""
        async for entry in newly_aged(self._log.index, self._settings, "live", self._time, MARGIN):
            try:
                if await self._log.last(entry.game) is None:
                    await self._log.refuse_if_lost(entry.game)
                    await self._log.index.remove(entry.game, "live")
                    self.swept.strays += 1
                elif entry.awake:
                    await wake(self._nc, entry.game)
            except Unreadable as error:
                _leave(entry, error)

    def _has_been_deserted(self, entry: IndexEntry, keep: timedelta) -> bool:
        least = keep if entry.paused == "deserted" else max(keep, KEEP_QUIET_GAMES)
        return is_deserted(entry, self._time) and self._time - entry.updated >= least

    async def _drop(self, entry: IndexEntry, keep: timedelta) -> None:
        if await self._tournaments.needs(entry.tournament, self._time - keep):
            return
        if standing := await read_standing(self._log, entry.game):
            true = entry_for(standing.game, standing.updated, 1, standing.number, awake=False)
            if entry.ending:
                due = true.ending is not None and self._time - true.updated >= keep
            else:
                due = self._has_been_deserted(true, keep)
            if standing.incomplete or not due:
                return
        await delete_game(self._nc, entry.game, self._time)
        self.swept.deleted += 1
        _log.info("game deleted by policy", game=entry.game)

    async def _archive(self, entry: IndexEntry, after: timedelta) -> None:
        id = entry.game
        if await self._log.stream.last(self._log.subject(id)) is None:
            return
        standing = await read_standing(self._log, id)
        ended = standing.game.ended if standing and not standing.incomplete else None
        if ended is None or self._time - ended < after:
            return
        if await self._log.move_to_archive(id, entry.first_sequence):
            self.swept.archived += 1
            _log.info("game archived", game=id)


async def _gently(
    chore: Callable[[IndexEntry, timedelta], Awaitable[None]], entry: IndexEntry, age: timedelta
) -> None:
    """Moves wait while the server purges, so rest as long as the chore took."""
    began = monotonic()
    try:
        await chore(entry, age)
    except Unreadable as error:
        _leave(entry, error)
    await asyncio.sleep(monotonic() - began)


def _leave(entry: IndexEntry, error: Unreadable) -> None:
    _log.error("log is unreadable, so it is left as it is", game=entry.game, error=str(error))

"""Reminding the services of a game that has waited too long for one of them.

They follow the log, and should need no reminder. But while a cluster changes its leader a read can
be stale, and a service that misses a game's last commit gets no later one to show the gap.
"""

import asyncio
from contextlib import suppress
from datetime import timedelta

import nats.errors

from dixit_bus.clock import now
from dixit_bus.runtime.waking import wake
from dixit_game.index_entries import needs_a_service
from dixit_game.referee import Referee
from dixit_schemas.ids import GameId

_LOOK_SECONDS = 1
_FIRST = timedelta(seconds=3)
_LONGEST_BETWEEN = timedelta(seconds=30)


async def remind(host: Referee) -> None:
    """For ever: less and less often for each game, so that an outage costs little."""
    next_at: dict[tuple[GameId, int], timedelta] = {}
    while True:
        await asyncio.sleep(_LOOK_SECONDS)
        time = now()
        waiting = {
            (id, loaded.number): time - loaded.state.updated
            for id, loaded in host.in_memory.items()
            if loaded.state and needs_a_service(loaded.state.game) and not loaded.incomplete
        }
        next_at = {wait: next_at.get(wait, _FIRST) for wait in waiting}
        for wait, waited in waiting.items():
            if waited >= next_at[wait]:
                next_at[wait] = waited + min(waited, _LONGEST_BETWEEN)
                with suppress(nats.errors.Error):
                    await wake(host.nc, wait[0])

"""A log that loses its end under a running host."""

from contextlib import aclosing

from dixit_bus.runtime.waking import wake
from dixit_bus.store.game_log import GameLog


async def lose_events(nc, id, after, log=None):
    """The services look again, as they would after a restart. No client's connection breaks."""
    log = log or GameLog(nc)
    async with aclosing(log.stream.scan(log.subject(id))) as messages:
        lost = [stored async for stored in messages if log.decode(stored).number > after]
    assert log.decode(lost[0]).number == after + 1
    for stored in reversed(lost):
        await log.stream.delete(stored.sequence)
    await wake(nc, id)


async def go_back(nc, party, to):
    """`to` is a view that the host gave earlier, and gives again when this returns."""
    await lose_events(nc, party.game, to.number)
    assert await party.view() == to

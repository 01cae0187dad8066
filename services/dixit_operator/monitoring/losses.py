"""What a host has lost of what it had stored."""

from contextlib import aclosing, suppress
from datetime import datetime

from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unreadable
from dixit_bus.store.game_log import GameLog
from dixit_schemas.ids import GameId

_GAMES_NAMED = 10


class Loss(Struct, frozen=True):
    """Bytes that were damaged, and messages known to be missing from the end, by stream.

    `games` went back or are gone. There may be more: the index does not note every move.
    """

    found: datetime
    damaged_bytes: dict[str, int] = {}
    missing_messages: dict[str, int] = {}
    games: tuple[GameId, ...] = ()

    def __str__(self) -> str:
        parts = [f"{size:,} damaged bytes in {name}" for name, size in self.damaged_bytes.items()]
        parts += [f"{n:,} or more messages of {name}" for name, n in self.missing_messages.items()]
        said = f"Lost, as found on {self.found:%Y-%m-%d %H:%M} UTC: {', '.join(parts)}."
        if not self.games:
            return said
        more = len(self.games) - _GAMES_NAMED
        named = ", ".join(self.games[:_GAMES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        return f"{said} Among the games that went back or are gone: {named}."


async def games_behind_the_index(nc: Nats) -> list[GameId]:
    log, behind = GameLog(nc), []
    for shelf in log.index.streams:
        async with aclosing(log.index.scan(shelf)) as entries:
            async for _, entry in entries:
                with suppress(Unreadable):
                    last = await log.last(entry.game)
                    if last is None or log.decode(last).last_number < entry.published:
                        behind.append(entry.game)
    return behind

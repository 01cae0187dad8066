"""Where a stored game stands, by its log alone."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.store.game_log import GameLog
from dixit_game.rules.record import steps
from dixit_game.rules.state import Game
from dixit_schemas.ids import GameId


class Standing(NamedTuple):
    game: Game
    number: int
    updated: datetime
    incomplete: bool


def advance(log: GameLog, id: GameId, before: Standing | None, stored: Stored) -> Standing:
    commit = log.decode(stored)
    game, number = (before.game, before.number) if before else (None, 0)
    if commit.number != number + 1:
        raise Unreadable(f"message {stored.sequence} does not follow event {number}")
    try:
        *_, (number, _, after) = steps(id, game, commit)
    except Exception as error:
        raise Unreadable(f"event {commit.number} makes no sense here ({error!r})") from error
    return Standing(after, number, commit.time, commit.incomplete)


def standing_of(log: GameLog, id: GameId, messages: Iterable[Stored]) -> Standing | None:
    standing = None
    for stored in messages:
        standing = advance(log, id, standing, stored)
    return standing


async def read_standing(log: GameLog, id: GameId, start: int = 1) -> Standing | None:
    """`start` is the index's hint. It may be wrong, or the game may be archived as it is read."""
    with suppress(Unreadable, Unavailable):
        return standing_of(log, id, await log.read(id, start))
    return standing_of(log, id, await log.read(id))

"""Where a stored game stands, by its log alone."""

from collections.abc import Iterable

from dixit_bus.jetstream.pull import Stored
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.replay import Replay
from dixit_game.rules.record import steps
from dixit_game.rules.state import Game
from dixit_schemas.commit import Commit
from dixit_schemas.events import GameEvent
from dixit_schemas.ids import GameId


class Standing(Replay[Game, GameEvent]):
    """A game after its commits so far, of which there is at least one."""

    @property
    def game(self) -> Game:
        assert self.state is not None
        return self.state


def advance(log: GameLog, id: GameId, before: Standing | None, stored: Stored) -> Standing:
    standing = before or Standing(id, _fold)
    standing.add(log.decode(stored))
    return standing


def standing_of(log: GameLog, id: GameId, messages: Iterable[Stored]) -> Standing | None:
    standing = None
    for stored in messages:
        standing = advance(log, id, standing, stored)
    return standing


def _fold(id: GameId, game: Game | None, commit: Commit[GameEvent]) -> Game:
    *_, (_, _, after) = steps(id, game, commit)
    return after


async def read_standing(log: GameLog, id: GameId) -> Standing | None:
    return standing_of(log, id, await log.read_quickly(id))

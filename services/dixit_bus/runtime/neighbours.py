"""The services of one process.

They still meet only in the log and by requests. But what one of them has stored or asks need not
travel to NATS and back to reach another.
"""

from collections.abc import Awaitable, Callable

from dixit_bus.cluster.sharing import Sharing
from dixit_bus.connection import Connection
from dixit_bus.jetstream.requests import Asked, pass_on
from dixit_bus.store.game_log import GameLog
from dixit_schemas.ids import GameId

_WRITERS = 3


class Neighbours:
    def __init__(self) -> None:
        self.game_connection: Connection | None = None
        # Of game, deck and scoring, those that run here.
        self.writers: dict[str, Sharing] = {}
        self.hear_seat_news: Callable[[GameId, bytes], None] = lambda game, news: None
        self._game_log: GameLog | None = None
        self._receivers: dict[str | None, Callable[[Asked], Awaitable[None]]] = {}

    def shared_game_log(self, nc: Connection) -> GameLog:
        """On the connection of the first to ask, so that all their commits can share a sync."""
        self._game_log = self._game_log or GameLog(nc)
        return self._game_log

    def are_the_only_writers(self) -> bool:
        return len(self.writers) == _WRITERS and all(one.alone for one in self.writers.values())

    def receive(self, pattern: str, receiver: Callable[[Asked], Awaitable[None]]) -> None:
        self._receivers[_kind(pattern)] = receiver

    def take_requests_of(self, nc: Connection) -> None:
        """Those of its requests that a service here can answer never leave the process."""
        pass_on(nc, lambda subject: self._receivers.get(_kind(subject)))


def _kind(subject: str) -> str | None:
    """What stands between the adapter's name and the game's id."""
    tokens = subject.split(".", 3)
    return tokens[3].rpartition(".")[0] if tokens[:2] == ["dixit", "api"] else None

"""A game's commits, folded: its state and its public history."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import json

from dixit_game.rules.fold import begin, evolve
from dixit_game.rules.public_events import public_event
from dixit_game.rules.state import Caller, Game
from dixit_schemas import events as e
from dixit_schemas.commands import Rematch
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Accepted

_SEATINGS = e.PlayerJoined, e.SeatTaken, e.PlayerReturned


def steps(
    id: GameId, game: Game | None, commit: Commit[e.GameEvent]
) -> Iterator[tuple[int, e.GameEvent, Game]]:
    """Each event of a commit, with its number and the state after it."""
    for number, event in enumerate(commit.events, commit.number):
        if game is not None:
            game = evolve(game, event, commit.time)
        elif isinstance(event, e.GameCreated):
            game = begin(id, event, commit.time)
        else:
            raise ValueError("a log begins with GameCreated")
        yield number, event, game


class Record:
    """`history` holds the public events as JSON: it is small, and ready to send."""

    __slots__ = ("_foreseen", "game", "history", "updated")

    game: Game
    updated: datetime

    def __init__(self, id: GameId, first: Commit[e.GameEvent]) -> None:
        self.history: list[bytes] = []
        self._foreseen: tuple[e.GameEvent, Game] | None = None
        for number, event, game in steps(id, None, first):
            self._note(number, event, game, first.time)

    def foresee(self, event: e.GameEvent, time: datetime) -> Game:
        """The state after that event, which is kept in case it is the next one added."""
        self._foreseen = event, evolve(self.game, event, time)
        return self._foreseen[1]

    def add(self, commit: Commit[e.GameEvent]) -> None:
        for number, event in enumerate(commit.events, commit.number):
            foreseen, self._foreseen = self._foreseen, None
            known = foreseen[1] if foreseen and foreseen[0] is event else None
            self._note(number, event, known or evolve(self.game, event, commit.time), commit.time)

    def _note(self, number: int, event: e.GameEvent, after: Game, time: datetime) -> None:
        self.history.append(json.encode(public_event(after, event, number, time)))
        self.game, self.updated = after, time


def answer(game: Game, number: int, first: e.GameEvent, cause: Cause) -> Accepted:
    """`first` is the first event that the command led to, and `game` the state after them all."""
    if cause.command == Rematch.__name__:
        return Accepted(game.id, number, rematch=game.rematch)
    if isinstance(first, _SEATINGS):
        return Accepted(game.id, number, first.player)
    if isinstance(first, e.NothingChanged):
        seat = game.seat_of(Caller(cause.adapter, cause.key, cause.seat))
        return Accepted(game.id, number, seat.id if seat else None)
    return Accepted(game.id, number)

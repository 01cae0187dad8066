"""A game's commits, folded: its state, its public history, and the answers already given."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import json

from dixit_game.rules.fold import begin, evolve
from dixit_game.rules.public_events import public_event
from dixit_game.rules.state import Game
from dixit_schemas import events as e
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Accepted, Reason, Refused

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

    __slots__ = ("_foreseen", "_receipts", "game", "history", "updated")

    game: Game
    updated: datetime

    def __init__(self, id: GameId, first: Commit[e.GameEvent]) -> None:
        self.history: list[bytes] = []
        self._receipts: dict[str, tuple[str | None, Accepted]] = {}
        self._foreseen: tuple[e.GameEvent, Game] | None = None
        for number, event, game in steps(id, None, first):
            self._note(number, event, game, first.time)
        self._close(first)

    def foresee(self, event: e.GameEvent, time: datetime) -> Game:
        """The state after that event, which is kept in case it is the next one added."""
        self._foreseen = event, evolve(self.game, event, time)
        return self._foreseen[1]

    def add(self, commit: Commit[e.GameEvent]) -> None:
        for number, event in enumerate(commit.events, commit.number):
            foreseen, self._foreseen = self._foreseen, None
            known = foreseen[1] if foreseen and foreseen[0] is event else None
            self._note(number, event, known or evolve(self.game, event, commit.time), commit.time)
        self._close(commit)

    def _note(self, number: int, event: e.GameEvent, after: Game, time: datetime) -> None:
        self.history.append(json.encode(public_event(after, event, number, time)))
        self.game = after

    def _close(self, commit: Commit[e.GameEvent]) -> None:
        self.updated = commit.time
        if (cause := commit.cause) and cause.id:
            self._receipts[_sender_and_id(cause)] = cause.digest, answer(self.game.id, commit)

    def earlier_answer(self, cause: Cause) -> Accepted | Refused | None:
        receipt = self._receipts.get(_sender_and_id(cause)) if cause.id else None
        if receipt is None:
            return None
        digest, accepted = receipt
        if digest != cause.digest:
            return Refused(Reason.ID_REUSED, "That id belongs to another command. Use a new one.")
        return accepted


def answer(id: GameId, commit: Commit[e.GameEvent]) -> Accepted:
    first, number = commit.events[0], commit.last_number
    if isinstance(first, _SEATINGS):
        return Accepted(id, number, first.player)
    if isinstance(first, e.RematchCreated):
        return Accepted(id, number, rematch=first.game)
    return Accepted(id, number)


def _sender_and_id(cause: Cause) -> str:
    sender = cause.key[:24] if cause.key else f"{cause.adapter}/{cause.seat}"
    return f"{sender} {cause.id}"

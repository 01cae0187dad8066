"""A game's commits, folded: its state, its public history, and the answers already given."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import json

from dixit_game.rules.fold import begin, evolve
from dixit_game.rules.state import Game
from dixit_game.rules.twins import twin
from dixit_schemas import events as e
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Accepted, Reason, Refused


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

    __slots__ = ("_receipts", "game", "history", "updated")

    game: Game
    updated: datetime

    def __init__(self, id: GameId, first: Commit[e.GameEvent]) -> None:
        self.history: list[bytes] = []
        self._receipts: dict[str, tuple[str | None, Accepted]] = {}
        self._fold(id, None, first)

    def add(self, commit: Commit[e.GameEvent]) -> None:
        self._fold(self.game.id, self.game, commit)

    def _fold(self, id: GameId, before: Game | None, commit: Commit[e.GameEvent]) -> None:
        for number, event, game in steps(id, before, commit):
            self.history.append(json.encode(twin(game, event, number, commit.time)))
            self.game = game
        self.updated = commit.time
        if commit.cause and commit.cause.id:
            self._receipts[_sender_and_id(commit.cause)] = commit.cause.digest, answer(id, commit)

    def earlier_answer(self, cause: Cause) -> Accepted | Refused | None:
        receipt = self._receipts.get(_sender_and_id(cause)) if cause.id else None
        if receipt is None:
            return None
        digest, accepted = receipt
        if digest != cause.digest:
            return Refused(Reason.ID_REUSED, "That id belongs to another command. Use a new one.")
        return accepted


def answer(id: GameId, commit: Commit[e.GameEvent]) -> Accepted:
    match commit.events[0]:
        case e.PlayerJoined(player) | e.SeatTaken(player) | e.PlayerReturned(player):
            return Accepted(id, commit.last_number, player)
        case e.RematchCreated(rematch):
            return Accepted(id, commit.last_number, rematch=rematch)
        case _:
            return Accepted(id, commit.last_number)


def _sender_and_id(cause: Cause) -> str:
    sender = cause.key[:24] if cause.key else f"{cause.adapter}/{cause.seat}"
    return f"{sender} {cause.id}"

"""From a log's commits to its state: the one replay, for services and tools alike."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Generic, TypeVar

from dixit_bus.errors import FromLaterRelease, Unreadable
from dixit_schemas.commit import Commit, NeedsUpgrade

S = TypeVar("S")
E = TypeVar("E")

Fold = Callable[[str, S | None, Commit[E]], S]

_NEVER = datetime.min.replace(tzinfo=UTC)


class Replay(Generic[S, E]):
    """`number` is the last event folded, and `updated` its time."""

    def __init__(self, id: str, fold: Fold[S, E]) -> None:
        self.id = id
        self._fold = fold
        self.forget()

    def forget(self) -> None:
        self.state: S | None = None
        self.number = 0
        self.updated = _NEVER
        self.incomplete = False

    def add(self, commit: Commit[E]) -> S:
        if commit.number != self.number + 1:
            raise Unreadable(f"event {self.number} is followed by event {commit.number}")
        try:
            self.state = self._fold(self.id, self.state, commit)
        except Unreadable:
            raise
        except NeedsUpgrade as error:
            raise FromLaterRelease(str(error)) from error
        except Exception as error:
            raise Unreadable(f"event {commit.number} makes no sense here ({error!r})") from error
        self.number = commit.last_number
        self.updated = commit.time
        self.incomplete = commit.incomplete
        return self.state

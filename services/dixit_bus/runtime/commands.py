"""The one command loop, for games and tournaments alike.

Find a retry's receipt, decide, append under the guard, and on a conflict decide again.
"""

import hashlib
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from typing import Generic, TypeVar

import structlog
from msgspec import json

from dixit_bus import clock
from dixit_bus.errors import Conflict
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.runtime import Runtime
from dixit_schemas.commands import Command
from dixit_schemas.commit import Cause, Commit
from dixit_schemas.ids import Key, PlayerId
from dixit_schemas.replies import Reason, Refused, try_again

S = TypeVar("S")
E = TypeVar("E")
A = TypeVar("A")

# No events means that all is already as the caller wants it.
Decide = Callable[[LoadedStream[S, E], datetime], Awaitable[Sequence[E] | Refused]]

_ATTEMPTS = 20
_ID_REUSED = Refused(Reason.ID_REUSED, "That id belongs to another command. Use a new one.")
_log = structlog.get_logger()


def cause_of(
    command: Command, adapter: str, key: Key | None, seat: PlayerId | None = None
) -> Cause:
    digest = hashlib.sha256(json.encode(command)).hexdigest()[:16] if command.id else None
    return Cause(type(command).__name__, adapter, command.id, digest, key, seat)


class CommandRuntime(Runtime[S, E], Generic[S, E, A]):
    """A runtime that also takes commands. `A` is the answer to one that is accepted."""

    # The event that keeps the receipt of a command that had nothing to change.
    nothing_changed: E

    @abstractmethod
    def answer(self, state: S, number: int, events: Sequence[E], cause: Cause) -> A:
        """`state` and `number` are those after the events."""

    @abstractmethod
    async def commit(
        self,
        loaded: LoadedStream[S, E],
        events: Sequence[E],
        time: datetime,
        cause: Cause | None = None,
    ) -> Commit[E]: ...

    def new_stream(self, id: str) -> LoadedStream[S, E]:
        return _WithReceipts(id, self)

    async def carry_out(self, id: str, cause: Cause, decide: Decide[S, E]) -> A | Refused:
        async with self.open(id) as loaded:
            assert isinstance(loaded, _WithReceipts)
            for _ in range(_ATTEMPTS):
                try:
                    if reply := await self._attempt(loaded, cause, decide):
                        outcome = reply.code if isinstance(reply, Refused) else "accepted"
                        about = {self.service: id, "command_id": cause.id}
                        _log.info(cause.command, **about, outcome=str(outcome))
                        return reply
                except Conflict:
                    await loaded.catch_up()
        return try_again(f"This {self.service} is very busy.")

    async def _attempt(
        self, loaded: "_WithReceipts[S, E, A]", cause: Cause, decide: Decide[S, E]
    ) -> A | Refused | None:
        """None means that memory was behind the log, so the answer may be different now."""
        if loaded.incomplete:
            copying = try_again(f"This {self.service} is being copied.")
            return None if await loaded.catch_up() else copying
        if earlier := loaded.receipt(cause):
            return earlier
        time = clock.now()
        events = await decide(loaded, time)
        if isinstance(events, Refused):
            return None if await loaded.catch_up() else events
        if events or cause.id:
            events = (
                await self.commit(loaded, events or [self.nothing_changed], time, cause)
            ).events
        elif await loaded.catch_up():
            return None
        assert loaded.state is not None
        return self.answer(loaded.state, loaded.number, events or [self.nothing_changed], cause)


class _WithReceipts(LoadedStream[S, E], Generic[S, E, A]):
    """Each commit names its command, so the answers that were given are replayed with the state."""

    def __init__(self, id: str, runtime: CommandRuntime[S, E, A]) -> None:
        super().__init__(id, runtime.log, runtime.fold)
        self._answer = runtime.answer

    def forget(self) -> None:
        super().forget()
        self._receipts: dict[str, tuple[str | None, A]] = {}

    def add(self, commit: Commit[E]) -> S:
        state = super().add(commit)
        if (cause := commit.cause) and cause.id:
            answer = self._answer(state, self.number, commit.events, cause)
            self._receipts[_sender_and_id(cause)] = cause.digest, answer
        return state

    def receipt(self, cause: Cause) -> A | Refused | None:
        if not cause.id or (receipt := self._receipts.get(_sender_and_id(cause))) is None:
            return None
        digest, answer = receipt
        # An erasure takes the digest from a command that may have held a name.
        return answer if digest in (None, cause.digest) else _ID_REUSED


def _sender_and_id(cause: Cause) -> str:
    sender = cause.key[:24] if cause.key else f"{cause.adapter}/{cause.seat}"
    return f"{sender} {cause.id}"

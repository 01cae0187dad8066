"""Keeping clubs in memory. A club has no deadline, so nothing is ever due from its own log."""

from collections.abc import Sequence
from datetime import datetime

from dixit_bus.connection import Connection
from dixit_bus.runtime.commands import CommandRuntime
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_club.rules.fold import fold
from dixit_club.rules.state import Club
from dixit_club.store import ClubLog
from dixit_schemas.club_events import ClubEvent, MemberAdded, NothingChanged
from dixit_schemas.club_views import ClubAccepted
from dixit_schemas.commit import Cause, Commit

Held = LoadedStream[Club, ClubEvent]


class ClubRuntime(CommandRuntime[Club, ClubEvent, ClubAccepted]):
    service = "club"
    nothing_changed = NothingChanged()
    # People read a page for minutes before they ask for the next.
    idle_seconds = 600.0

    def __init__(self, nc: Connection) -> None:
        super().__init__(ClubLog(nc))

    def fold(self, id: str, state: Club | None, commit: Commit[ClubEvent]) -> Club:
        return fold(id, state, commit)

    def answer(
        self, state: Club, number: int, events: Sequence[ClubEvent], cause: Cause
    ) -> ClubAccepted:
        added = [event for event in events if isinstance(event, MemberAdded)]
        return ClubAccepted(state.id, number, len(added), sum(bool(x.maybe) for x in added))

    async def commit(
        self, loaded: Held, events: Sequence[ClubEvent], time: datetime, cause: Cause | None = None
    ) -> Commit[ClubEvent]:
        return await loaded.append(self.service, events, time, cause)

    async def current(self, id: str) -> Club | None:
        async with self.open(id) as held:
            await held.catch_up()
            return held.state

    def has_work(self, state: Club) -> bool:
        return False

    async def work(self, loaded: Held, state: Club) -> None:
        pass

    async def resume(self) -> None:
        pass

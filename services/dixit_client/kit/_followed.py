"""One game, as far as the feed has told it."""

import asyncio
from collections.abc import Callable

from dixit_client._fold import apply
from dixit_client._wire import Event, Page
from dixit_client.kit._writer import STAGES
from dixit_schemas.ids import GameId, PlayerId
from dixit_schemas.views import View


def seat_ref(channel: str, user: str) -> str:
    """With the channel in it, a tournament's table or a browser's finds its way there."""
    return f"{channel}\n{user}"


def stage_of(view: View) -> object:
    return view.round, view.phase, view.storyteller


def begins_stage(before: View | None, after: View) -> bool:
    return after.phase in STAGES and (before is None or stage_of(before) != stage_of(after))


class FollowedGame:
    """`events` is a new list whenever the game has gone back. It is `whole` once it has caught up.

    `stage` is the number of the event that began the latest stage. After `closed` nothing more
    comes, and a game that is `gone` was deleted or lost.
    """

    view: View

    def __init__(self, id: GameId) -> None:
        self.id = id
        self.events: list[Event] = []
        self.stage = 1
        self.channels: set[str] = set()
        self.whole = self.closed = self.gone = False
        self._seat_refs: dict[PlayerId, str] = {}
        self._changed = asyncio.Event()

    def take(self, page: Page) -> None:
        if page.events[0].number == 1:
            self.events, self.whole = [], False
        for event in page.events:
            before = self.view if self.events else None
            self.view = apply(before, event)
            self.events.append(event)
            if begins_stage(before, self.view):
                self.stage = event.number
        self.whole |= self.view.number >= page.latest
        self._seat_refs = page.seat_refs or {}
        seated = (ref.partition("\n") for ref in self._seat_refs.values())
        self.channels |= {channel for channel, _, user in seated if user}
        self.channels |= {page.ref} if page.ref else set()
        self._wake()

    def close(self, gone: bool) -> None:
        self.closed, self.gone = True, gone
        self._wake()

    def users(self, channel: str) -> dict[PlayerId, str]:
        """Those who play from this channel."""
        start = seat_ref(channel, "")
        refs = self._seat_refs.items()
        return {seat: ref.removeprefix(start) for seat, ref in refs if ref.startswith(start)}

    def awaited(self, channel: str) -> tuple[str, ...]:
        """This channel's users whose move it is, but for those whom a bot stands in for."""
        users, view = self.users(channel), self.view
        here = (seat.id for seat in view.players if not seat.away and not view.paused)
        return tuple(users[seat] for seat in here if seat in users and seat in view.awaited)

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._changed.wait()

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

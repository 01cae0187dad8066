"""One game as the bots follow it: its public events, folded, and the moves that are due."""

from collections.abc import Iterable
from typing import NamedTuple

from dixit_bots.pace import has_people
from dixit_bots.words import gist
from dixit_client import Event, apply
from dixit_schemas.ids import PlayerId
from dixit_schemas.views import Phase, View


class Duty(NamedTuple):
    """A seat's part in one wait. It is a new duty when the pace changes."""

    seat: PlayerId
    round: int
    phase: Phase
    among_people: bool


class FollowedGame:
    def __init__(self, first: Event) -> None:
        self.view: View = apply(None, first)
        self.told: set[str] = set()

    def hear(self, events: Iterable[Event]) -> None:
        for event in events:
            before, self.view = self.view, apply(self.view, event)
            if self.view.clue and not before.clue:
                self.told.add(gist(self.view.clue))

    def duties(self) -> set[Duty]:
        view = self.view
        return {
            Duty(player.id, view.round, view.phase, has_people(view))
            for player in view.players
            if player.id in view.awaited and (player.bot or player.away) and not view.paused
        }

"""One table's result, from its game's public events."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from dixit_client import Event, apply
from dixit_schemas import public as p
from dixit_schemas.ids import PlayerId
from dixit_schemas.tournament_results import EntrantId, Score
from dixit_schemas.views import View


def _wait(view: View) -> tuple[str, PlayerId | None] | None:
    return (view.phase, view.storyteller) if view.awaited and not view.paused else None


class Scoresheet:
    """`since` is when the present wait began. `turns` counts those scored or passed."""

    def __init__(self) -> None:
        self.view: View | None = None
        self.number = 0
        self.since: datetime | None = None
        self.turns = 0
        self._own: Counter[PlayerId] = Counter()
        self._stood_in: Counter[PlayerId] = Counter()
        self._moved: set[PlayerId] = set()
        self._missed: set[PlayerId] = set()
        self._begun = False

    def hear(self, events: Iterable[Event]) -> None:
        """Takes the events that come next, and passes over any others."""
        for event in events:
            if event.number == self.number + 1:
                before, self.view, self.number = self.view, apply(self.view, event), event.number
                if (wait := _wait(self.view)) and wait != (before and _wait(before)):
                    self.since = event.time
                self._note(self.view, event)

    def scores(self, entrants: Sequence[EntrantId]) -> tuple[Score, ...]:
        """`entrants` are in seat order. A no-show was awaited, and never made a move."""
        if self.view is None or len(self.view.players) != len(entrants):
            return tuple(Score(entrant, idle=True) for entrant in entrants)
        missed = set(self._missed)
        # The first clue calls on everyone.
        if self._begun and self.view.ending:
            missed.update(seat.id for seat in self.view.players)
        return tuple(
            Score(
                entrant,
                self._own[seat.id],
                self._stood_in[seat.id],
                no_show=not seat.bot and seat.id in missed - self._moved,
                idle=not self._begun,
            )
            for entrant, seat in zip(entrants, self.view.players, strict=True)
        )

    def _note(self, view: View, event: Event) -> None:
        match event:
            case _ if isinstance(event, p.Move):
                id, self._begun = p.mover(event), True
                # A person's move brings them back first, so one made while away is a bot's.
                if not any(seat.id == id and seat.away for seat in view.players):
                    self._moved.add(id)
            case p.PlayerLeft(player=id):
                self._missed.add(id)
            case p.DeadlinePassed(phase=phase, late=late):
                self._missed.update(late)
                self.turns += phase == "clue"
            case p.RoundScored(reveal=reveal):
                self.turns += 1
                for award in reveal.awards:
                    earner = self._stood_in if award.player in reveal.stand_ins else self._own
                    earner[award.player] += award.points

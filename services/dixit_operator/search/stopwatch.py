"""How long a game waited, and for whom."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from dixit_operator.search.rows import TimingRow
from dixit_schemas import events as e
from dixit_schemas.commit import Commit

PLAYERS = "players"

_MOVES = {e.CardSubmitted, e.VoteCast, e.DeadlinePassed}
_PHASE_AFTER: dict[type, str] = {
    e.GameStarted: "dealing",
    e.CardsDealt: "dealing",
    e.RoundStarted: "clue",
    e.TurnPassed: "clue",
    e.ClueGiven: "submit",
    e.ThemeGiven: "submit",
    e.CardsRevealed: "vote",
    e.RoundScored: "dealing",
    e.GameEnded: "ended",
}
# Only the service's event shows that the move before it was the last.
_THEN = {"submit": "revealing", "vote": "scoring"}


class Stopwatch(Struct):
    """The wait began in the commit `since`, and has lasted `waited` seconds.

    `moved` is the time of its latest move, with what `waited` was then.
    """

    phase: str = "lobby"
    round: int = 0
    since: int = 1
    waited: float = 0
    moved: tuple[datetime, float] | None = None
    timed_out: bool = False

    def ended_by(self, event: e.GameEvent, commit: Commit[e.GameEvent]) -> Sequence[TimingRow]:
        if (kind := type(event)) in _MOVES:
            self.moved, self.timed_out = (commit.time, self.waited), kind is e.DeadlinePassed
        if (phase := _PHASE_AFTER.get(kind)) is None:
            return ()
        cut_short = isinstance(event, e.GameEnded) and event.reason in ("abandoned", "expired")
        waits = () if cut_short or self.since == commit.number else self._waits(commit)
        self.phase, self.since = phase, commit.number
        self.waited, self.moved, self.timed_out = 0, None, False
        self.round = event.round if isinstance(event, e.RoundStarted) else self.round or 1
        return waits

    def _waits(self, commit: Commit[e.GameEvent]) -> Sequence[TimingRow]:
        def wait(phase: str, whom: str, ended: datetime, seconds: float) -> TimingRow:
            late = self.timed_out and whom == PLAYERS
            return TimingRow(self.round, phase, whom, ended, round(seconds, 6), late)

        if self.phase in _THEN and self.moved:
            time, seconds = self.moved
            then = wait(_THEN[self.phase], commit.service, commit.time, self.waited - seconds)
            return wait(self.phase, PLAYERS, time, seconds), then
        whom = commit.service if self.phase == "dealing" else PLAYERS
        return (wait(self.phase, whom, commit.time, self.waited),)

"""How long a deadline that has come waits for the adapters of those who have yet to move."""

import math
from datetime import datetime

from dixit_bus.clock import elapsed, now
from dixit_bus.cluster.adapters import Adapters
from dixit_game.rules.deadlines import present_wait
from dixit_game.rules.state import Game

# On top of the wait's own length: time for a restart.
PATIENCE_SECONDS = 120


class AdapterOutages(Adapters):
    """Times are by `clock.elapsed`."""

    def __init__(self) -> None:
        super().__init__()
        self._started = now()

    def back_since(
        self, game: Game, first_due: datetime | None, host_back: float, sure: bool
    ) -> float | None:
        """When the last of them came back, or None while one is out.

        `first_due` is the deadline before any grace. To be `sure`, each must have been heard since
        the deadline: it may have died a moment before.
        """
        wait = present_wait(game)
        if not (wait and wait[1] and game.deadline and first_due):
            return -math.inf
        given_up = elapsed() - wait[1] - PATIENCE_SECONDS
        # An adapter that keeps crashing would otherwise earn one grace after another.
        if max(_as_elapsed(first_due), host_back) < given_up:
            return -math.inf
        back = -math.inf
        for seat in game.people:
            heard = self.heard.get(seat.adapter) if seat.id in game.awaited else None
            if heard is None or max(heard.said, host_back) < given_up:
                continue
            if heard.is_silent or (sure and heard.last < _as_elapsed(game.deadline)):
                return None
            # After a power cut, the adapter may have taken longer to start than the host.
            back = max(back, heard.back, heard.first if game.created < self._started else back)
        return back


def _as_elapsed(time: datetime) -> float:
    return elapsed() + (time - now()).total_seconds()

"""Who sits where. Each function is pure, but may take seconds: keep it off an event loop."""

from dixit_tournament.seating.knockout import seat_final, seat_semifinals
from dixit_tournament.seating.meetings import repeat_meetings
from dixit_tournament.seating.mixer import plan_mixer, seat_mixer
from dixit_tournament.seating.swiss import seat_swiss

__all__ = [
    "plan_mixer",
    "repeat_meetings",
    "seat_final",
    "seat_mixer",
    "seat_semifinals",
    "seat_swiss",
]

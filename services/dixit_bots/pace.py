"""How long a bot seems to think."""

from datetime import datetime
from random import Random

from dixit_schemas.views import View

_THINKING_SECONDS = {"clue": (2.0, 4.0), "submit": (1.5, 4.0), "vote": (2.0, 5.0)}
_LOOK_AT_REVEAL_SECONDS = 8
_SHARE_OF_TIME_LEFT = 1 / 3
_SECONDS_TO_MOVE = 1


def has_people(view: View) -> bool:
    return any(not player.bot and not player.away for player in view.players)


def delay(view: View, now: datetime, chance: Random, pace: float = 1) -> float:
    """Seconds to wait before an awaited move. `pace` scales them, but never past a deadline."""
    if not has_people(view):
        return 0
    rules = view.rules
    seconds = chance.uniform(*_THINKING_SECONDS[view.phase])
    allowed = {"clue": rules.clue_seconds, "submit": rules.submit_seconds}.get(
        view.phase, rules.vote_seconds
    )
    if view.phase == "clue" and view.reveal:
        seconds += _LOOK_AT_REVEAL_SECONDS
        allowed = allowed and allowed + rules.reveal_seconds
    # The rules count too: the deadline's own event may be yet to come, or our clock be slow.
    limits = (allowed, (view.deadline - now).total_seconds() if view.deadline else None)
    most = [(left - _SECONDS_TO_MOVE) * _SHARE_OF_TIME_LEFT for left in limits if left is not None]
    return max(0, min([seconds * pace, *most]))

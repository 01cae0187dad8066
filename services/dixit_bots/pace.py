"""How long a bot seems to think."""

from datetime import datetime
from random import Random

from dixit_schemas.ids import PlayerId
from dixit_schemas.views import View

_THINKING_SECONDS = {"clue": (2.0, 4.0), "submit": (1.5, 4.0), "vote": (2.0, 5.0)}
_LOOK_AT_REVEAL_SECONDS = 8
_SHARE_OF_TIME_LEFT = 1 / 3
_SECONDS_TO_MOVE = 1
_LET_PARTNER_PLAY_SECONDS = 30


def has_people(view: View) -> bool:
    return any(not player.bot and not player.away for player in view.players)


def _defers(view: View, seat: PlayerId) -> bool:
    """A bot would always be first to play its team's card, so in odd rounds it lets a person."""
    team = next((player.team for player in view.players if player.id == seat), None)
    people = (p for p in view.players if p.id in view.awaited and not p.bot and not p.away)
    return view.round % 2 == 1 and any(team and person.team == team for person in people)


def delay(view: View, now: datetime, chance: Random, pace: float = 1, seat: PlayerId = "") -> float:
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
    if _defers(view, seat):
        seconds += _LET_PARTNER_PLAY_SECONDS
    # The rules count too: the deadline's own event may be yet to come, or our clock be slow.
    limits = (allowed, (view.deadline - now).total_seconds() if view.deadline else None)
    most = [(left - _SECONDS_TO_MOVE) * _SHARE_OF_TIME_LEFT for left in limits if left is not None]
    return max(0, min([seconds * pace, *most]))

"""What scoring remembers of a game, and when a round is due to be scored."""

from msgspec import Struct

from dixit_rules import fold
from dixit_rules.turn import Turn
from dixit_rules.versions import way_of
from dixit_schemas import events as e
from dixit_schemas.ids import PlayerId
from dixit_scoring.scorers import SCORERS


class Tally(Struct, frozen=True):
    turn: Turn
    totals: dict[PlayerId, int] = {}


def evolve(tally: Tally | None, event: e.GameEvent) -> Tally:
    if isinstance(event, e.GameCreated):
        return Tally(fold.begin(event))
    assert tally is not None, "a log begins with GameCreated"
    totals = event.totals if isinstance(event, e.RoundScored) else tally.totals
    if isinstance(event, e.PlayerJoined) and totals:
        totals = totals | {event.player: min(totals.values())}
    return Tally(fold.evolve(tally.turn, event), totals)


def is_due(tally: Tally) -> bool:
    return tally.turn.phase == "scoring"


def due(tally: Tally) -> list[e.GameEvent]:
    if not is_due(tally):
        return []
    turn = tally.turn
    awards = SCORERS[way_of(turn.rules).scoring, turn.rules.scoring_version](turn)
    totals = {player: tally.totals.get(player, 0) for player in turn.players}
    for award in awards:
        totals[award.player] += award.points
    totals |= dict.fromkeys(turn.newcomers, min(totals.values()))
    return [e.RoundScored(turn.round, tuple(awards), totals)]

"""What a round is worth when partners share their points."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from dixit_rules.turn import Turn
from dixit_schemas.ids import PlayerId
from dixit_schemas.scores import Award, Why


@dataclass(frozen=True)
class TeamScorer:
    """Each earns what they would `alone`, and their partner gets as much."""

    alone: Callable[[Turn], list[Award]]

    def __call__(self, turn: Turn) -> list[Award]:
        awards = self.alone(turn)
        shared = Counter[PlayerId]()
        for award in awards:
            shared[turn.partner(award.player)] += award.points
        return awards + [Award(p, shared[p], Why.PARTNER) for p in turn.players if shared[p]]

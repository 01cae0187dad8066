"""The scoring of each way of playing, in each version. A released entry is never edited."""

from collections.abc import Callable

from dixit_rules.turn import Turn
from dixit_schemas.scores import Award
from dixit_scoring.classic import ClassicScorer
from dixit_scoring.party import PartyScorer
from dixit_scoring.team import TeamScorer

_CLASSIC = ClassicScorer(good_clue=3, found_card=3, all_or_none=2, single_vote=1, decoy_vote=1)

SCORERS: dict[tuple[str, int], Callable[[Turn], list[Award]]] = {
    ("classic", 1): _CLASSIC,
    ("party", 1): PartyScorer(most=5),
    ("team", 1): TeamScorer(_CLASSIC),
}

"""What a round is worth when the players try to vote alike."""

from collections import Counter
from dataclasses import dataclass

from dixit_rules.turn import Turn
from dixit_schemas.ids import PlayerId
from dixit_schemas.scores import Award, Why


@dataclass(frozen=True, kw_only=True)
class PartyScorer:
    most: int

    def __call__(self, turn: Turn) -> list[Award]:
        crowds = Counter(card for [card] in turn.votes.values())

        def award(voter: PlayerId) -> Award:
            [card] = turn.votes[voter]
            if card == turn.red_card:
                return Award(voter, 0, Why.RED_CARD)
            if crowds[card] == 1:
                return Award(voter, 0, Why.LONE_VOTE)
            return Award(voter, min(crowds[card], self.most), Why.SAME_VOTE)

        return [award(player) for player in turn.players if player in turn.votes]

"""What a round is worth when the players look for the storyteller's card."""

from collections import Counter
from dataclasses import dataclass

from dixit_rules.turn import Turn
from dixit_schemas.scores import Award, Why


@dataclass(frozen=True, kw_only=True)
class ClassicScorer:
    """The points for each reason."""

    good_clue: int
    found_card: int
    all_or_none: int
    single_vote: int
    decoy_vote: int

    def __call__(self, turn: Turn) -> list[Award]:
        rules, storyteller, owners = turn.rules, turn.storyteller, turn.owners
        chose = {voter: [owners[card] for card in cards] for voter, cards in turn.votes.items()}
        voters = [player for player in turn.players if player in chose]
        finders = [voter for voter in voters if storyteller in chose[voter]]

        if not finders:
            awards = [Award(voter, self.all_or_none, Why.NOBODY_FOUND) for voter in voters]
        elif finders == voters:
            awards = [Award(voter, self.all_or_none, Why.EVERYONE_FOUND) for voter in voters]
        else:
            awards = [Award(storyteller, self.good_clue, Why.GOOD_CLUE)]
            awards += [Award(finder, self.found_card, Why.FOUND_CARD) for finder in finders]

        if rules.second_vote_for(len(turn.players)):
            sure = [finder for finder in finders if len(chose[finder]) == 1]
            awards += [Award(finder, self.single_vote, Why.SINGLE_VOTE) for finder in sure]

        drawn = Counter(owner for chosen in chose.values() for owner in chosen)
        for player in turn.players:
            if player != storyteller and (bonus := drawn[player] * self.decoy_vote):
                bonus = min(bonus, rules.max_decoy_bonus or bonus)
                awards.append(Award(player, bonus, Why.DECOY_VOTES))
        return awards

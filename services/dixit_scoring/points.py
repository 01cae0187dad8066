"""What a round is worth."""

from collections import Counter
from collections.abc import Mapping, Sequence

from dixit_schemas.ids import PlayerId
from dixit_schemas.rules import Rules
from dixit_schemas.scores import Award, Why

VERSION = 1


def score_round(
    rules: Rules,
    players: Sequence[PlayerId],
    storyteller: PlayerId,
    votes: Mapping[PlayerId, Sequence[PlayerId]],
) -> tuple[Award, ...]:
    """`votes` maps each voter to the owners of the cards that they chose."""
    voters = [player for player in players if player in votes]
    finders = [voter for voter in voters if storyteller in votes[voter]]

    if not finders:
        awards = [Award(voter, 2, Why.NOBODY_FOUND) for voter in voters]
    elif finders == voters:
        awards = [Award(voter, 2, Why.EVERYONE_FOUND) for voter in voters]
    else:
        awards = [Award(storyteller, 3, Why.GOOD_CLUE)]
        awards += [Award(finder, 3, Why.FOUND_CARD) for finder in finders]

    if rules.second_vote_for(len(players)):
        awards += [Award(f, 1, Why.SINGLE_VOTE) for f in finders if len(votes[f]) == 1]

    drawn = Counter(owner for owners in votes.values() for owner in owners)
    for player in players:
        if player != storyteller and drawn[player]:
            bonus = min(drawn[player], rules.max_decoy_bonus or drawn[player])
            awards.append(Award(player, bonus, Why.DECOY_VOTES))
    return tuple(awards)

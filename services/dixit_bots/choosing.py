"""A seat's moves, from that seat's view and nothing else."""

import math
import zlib
from collections.abc import Container, Mapping
from random import Random

from dixit_bots.reading import Reading
from dixit_bots.telling import tell
from dixit_schemas.commands import CastVote, Move, SubmitCard
from dixit_schemas.ids import CardId
from dixit_schemas.views import View

# A second vote may win 3 points, and forfeits 1 if the first was right.
_WORTH_A_SECOND_VOTE = math.log(3)


def choose(view: View, reading: Reading, told: Container[str], chance: Random) -> list[Move]:
    """All that the seat owes now. `told` holds the gist of every clue given in this game."""
    if view.paused or view.you not in view.awaited:
        return []
    if view.clue is None:
        return [tell(view, reading, told, chance)]
    if view.phase == "submit":
        owed = view.rules.decoys_for(len(view.players)) - len(view.played)
        decoys = rank(reading.fit(view.clue, view.hand, _is_familiar(view)), chance)[:owed]
        return [SubmitCard(view.round, card) for card in decoys]
    others = [card for card in view.table if card not in view.played]
    fit = reading.fit(view.clue, others, _is_familiar(view))
    first, second, *_ = rank(fit, chance)
    in_doubt = fit[first] - fit[second] < _WORTH_A_SECOND_VOTE
    twice = in_doubt and view.rules.second_vote_for(len(view.players))
    return [CastVote(view.round, first, second if twice else None)]


def rank(fit: Mapping[CardId, float], chance: Random) -> list[CardId]:
    """Best first, with a whim: each card comes first as often as its odds say."""
    return sorted(fit, key=lambda card: chance.expovariate(math.exp(fit[card])))


def _is_familiar(view: View) -> bool:
    """All bots read the same cards, so only every second voter may know a written clue."""
    voters = [player.id for player in view.players if player.id != view.storyteller]
    start = zlib.adler32(view.game.encode()) + zlib.crc32(f"{view.round} {view.clue}".encode())
    return view.you in voters[start % 2 :: 2]

"""A seat's moves, from that seat's view and nothing else."""

import math
import zlib
from collections.abc import Container, Mapping
from random import Random

from dixit_bots.phrasebook import in_english, phrasebook
from dixit_bots.reading import Reading
from dixit_bots.telling import tell
from dixit_client import moves_for
from dixit_schemas.commands import Move
from dixit_schemas.ids import CardId
from dixit_schemas.views import View

# A second vote may win 3 points, and forfeits 1 if the first was right.
_WORTH_A_SECOND_VOTE = math.log(3)
# Any plausible decoy will do, but only the likeliest card wins a vote.
_VOTING_CARE = 3


def choose(view: View, reading: Reading, told: Container[str], chance: Random) -> list[Move]:
    """All that the seat owes now. `told` holds the gist of every clue given in this game."""
    if view.paused or (task := view.task) is None:
        return []
    if view.clue is None:
        return [tell(view, reading, told, chance)]
    clue = in_english(view.clue, view.language)
    fit = reading.fit(clue, view.choices, _is_familiar(view))
    best = rank(fit, chance, voting_care(clue) if view.phase == "vote" else 1)
    runners_up = best[task.cards :][: task.optional_cards]
    hedges = [card for card in runners_up if fit[best[0]] - fit[card] < _WORTH_A_SECOND_VOTE]
    return moves_for(view, best[: task.cards] + hedges)


def voting_care(clue: str) -> float:
    """Bots think alike, so with care all of them would find a stock clue's card, or none."""
    return 1 if clue in phrasebook("en") else _VOTING_CARE


def rank(fit: Mapping[CardId, float], chance: Random, care: float = 1) -> list[CardId]:
    """Best first, with a whim: a card comes first as often as its odds, to the power `care`."""
    return sorted(fit, key=lambda card: chance.expovariate(math.exp(care * fit[card])))


def _is_familiar(view: View) -> bool:
    """All bots read the same cards, so only every second listener may know a written clue."""
    listeners = [player.id for player in view.players if player.id != view.storyteller]
    start = zlib.adler32(view.game.encode()) + zlib.crc32(f"{view.round} {view.clue}".encode())
    return view.you in listeners[start % 2 :: 2]

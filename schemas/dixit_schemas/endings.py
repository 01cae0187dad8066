"""Why a game ended, in words that complete "The game is over: …"."""

from collections.abc import Mapping

ENDINGS: Mapping[str, str] = {
    "target_score": "the target score was reached",
    "last_card": "the last card was drawn",
    "last_turn": "everyone had their turns",
    "called": "the last round was called",
    "abandoned": "it was abandoned",
    "expired": "it never started",
}

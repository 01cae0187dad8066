"""Points from a table with a box that look like a slip of the finger."""

from collections.abc import Sequence

from dixit_schemas.rules import RuleChoices
from dixit_schemas.tournament_results import Score

# Over twice another score, and this much more: 82 for 28, or 2 for 22.
_WIDE_GAP = 15


def doubt(scores: Sequence[Score], rules: RuleChoices) -> str | None:
    points = sorted(score.points for score in scores if not score.no_show)
    if not any(points):
        return "nobody_scored"
    if len(points) < 3:
        return None
    if points[0] == points[-1]:
        return "all_equal"
    if points == list(range(1, len(points) + 1)):
        return "places"
    if points[-1] > _highest(rules, len(scores)):
        return "too_high"
    for low, high in (points[:2], points[-2:]):
        if high > 2 * low and high - low >= _WIDE_GAP:
            return "far_apart"
    return None


def _highest(rules: RuleChoices, players: int) -> int:
    """At best a turn gives three for finding the card, and one for each other voter's vote."""
    a_turn = players + 1
    if rules.target_score:
        return rules.target_score - 1 + a_turn
    return (rules.turns_each or 0) * players * a_turn

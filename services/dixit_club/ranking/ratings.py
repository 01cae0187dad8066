"""Ratings, by openskill's Bradley-Terry model: a game is a duel with each of the others."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeAlias

# openskill's mu and sigma.
Rating: TypeAlias = tuple[float, float]
# Each member's points at one table.
Scores: TypeAlias = dict[str, int]

NEWCOMER: Rating = (25.0, 25.0 / 3)
# openskill's beta, at twice its default: Dixit has much luck, so one game should say little.
LUCK = 25.0 / 3
GAMES_FOR_A_RANK = 5


def rate(before: Mapping[str, Rating], games: Iterable[Scores]) -> dict[str, list[Rating]]:
    """Each player's rating before these games, and after each that they played.

    Only the order at a table counts, so a bot that is left out changes nothing.
    """
    model, paths = _model(), dict[str, list[Rating]]()
    for scores in games:
        seats = [paths.setdefault(id, [before.get(id, NEWCOMER)]) for id in scores]
        teams = [[model.rating(*path[-1])] for path in seats]
        rated = model.rate(teams, ranks=list(places(scores).values()))
        for path, [after] in zip(seats, rated, strict=True):
            path.append((after.mu, after.sigma))
    return paths


def places(scores: Scores) -> dict[str, int]:
    order = sorted(scores.values(), reverse=True)
    return {id: order.index(points) + 1 for id, points in scores.items()}


def shown(rating: Rating) -> tuple[int, int]:
    """A newcomer has 1000. The uncertainty is two standard deviations."""
    mu, sigma = rating
    return round(1000 + 20 * (mu - NEWCOMER[0])), round(20 * 2 * sigma)


@cache
def _model() -> Any:
    from openskill.models import BradleyTerryFull  # Most hosts have no club.

    return BradleyTerryFull(*NEWCOMER, beta=LUCK)

"""The mixer: everyone meets as many different people as possible, whatever the results."""

from collections.abc import Iterable, Sequence

from dixit_schemas.tournament_results import EntrantId
from dixit_schemas.tournament_setup import MOST_ROUNDS
from dixit_tournament.errors import TournamentError
from dixit_tournament.seating._fairness import SeatOrder, byes_so_far, distinct, past_tables
from dixit_tournament.seating._schedule import Schedule, from_midway, from_the_start
from dixit_tournament.seating.chance import by_lot
from dixit_tournament.seating.tables import Round, TableSizes


def plan_mixer(
    entrants: Iterable[EntrantId], sizes: TableSizes, *, rounds: int, seed: str
) -> tuple[Round, ...]:
    """Every round in advance. The order of `entrants` makes no difference."""
    check_rounds(rounds)
    players = by_lot(distinct(entrants), seed, "mixer")
    schedule = _schedule(players, [], sizes, rounds, seed)
    order = SeatOrder([], seed)
    return tuple(order.seat(players, *round_) for round_ in zip(*schedule, strict=True))


def seat_mixer(
    present: Iterable[EntrantId],
    past: Sequence[Round],
    sizes: TableSizes,
    *,
    rounds: int,
    seed: str,
) -> Round:
    """The round after `past`, of `rounds` in all: that of `plan_mixer` until the field changes."""
    rounds = max(rounds, len(past) + 1)
    check_rounds(rounds)
    players = by_lot(distinct(present), seed, "mixer")
    field = frozenset(players)
    # Work out again the plan that was made when the field last changed, and stay with it.
    since = len(past)
    while since and past[since - 1].field == field:
        since -= 1
    schedule = _schedule(players, past[:since], sizes, rounds, seed)
    if not all(
        set(map(frozenset, played.tables)) == {frozenset(players[p] for p in t) for t in planned}
        for played, planned in zip(past[since:], schedule.rounds, strict=False)
    ):
        since = len(past)
        schedule = _schedule(players, past, sizes, rounds, seed)
    due = len(past) - since
    return SeatOrder(past, seed).seat(players, schedule.rounds[due], schedule.byes[due])


def check_rounds(rounds: int) -> None:
    if not 1 <= rounds <= MOST_ROUNDS:
        raise TournamentError(f"A tournament has 1 to {MOST_ROUNDS} rounds, not {rounds}.")


def _schedule(
    players: list[EntrantId], past: Sequence[Round], sizes: TableSizes, rounds: int, seed: str
) -> Schedule:
    split = sizes.split(len(players))
    if not past:
        return from_the_start(len(players), split, rounds)
    drafts = []
    founders = by_lot(past[0].field, seed, "mixer")
    if len(founders) >= sizes.smallest:
        # Most of the first plan usually still holds, and is a far better start than chance.
        number = {entrant: number for number, entrant in enumerate(players)}
        first_plan = from_the_start(len(founders), sizes.split(len(founders)), rounds)
        drafts = [
            [[number[founders[p]] for p in table if founders[p] in number] for table in tables]
            for tables in first_plan.rounds[len(past) :]
        ]
    return from_midway(
        len(players),
        split,
        rounds - len(past),
        drafts,
        past_tables(players, past),
        byes_so_far(players, past),
    )

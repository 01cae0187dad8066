"""What a tournament would be like, before it is created."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from dixit_schemas.names import name_key
from dixit_schemas.tournament_results import Stage
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.rules.formats import table_sizes
from dixit_tournament.rules.length import Pace, estimate_length, tellings_each
from dixit_tournament.rules.rounds import closing_stages, seat
from dixit_tournament.seating import plan_mixer, repeat_meetings

_TABLES_SHOWN = 6


class Tables(Struct, frozen=True):
    count: int
    size: int
    tellings: int


class PlannedRound(Struct, frozen=True):
    stage: Stage
    tables: tuple[Tables, ...]
    byes: int
    minutes: int


class Preview(Struct, frozen=True):
    """`repeats` counts the pairs that meet again. Under Swiss that depends on the results."""

    entrants: int
    rounds: tuple[PlannedRound, ...]
    minutes: int
    repeats: int | None
    first_tables: tuple[tuple[str, ...], ...]


def preview(names: Sequence[str], setup: Setup, cards: int) -> Preview:
    """May take seconds. Raises `TournamentError`."""
    named = {name_key(name): name for name in names}
    field, repeats = list(named), None
    if setup.format == "mixer":
        sizes = table_sizes(setup, cards)
        plan = list(plan_mixer(field, sizes, rounds=setup.rounds, seed=setup.seed or ""))
        repeats = len(repeat_meetings(plan))
    else:
        plan = [seat(setup, cards, "qualifying", field, [])] * setup.rounds
    stages: list[Stage] = ["qualifying"] * setup.rounds
    for stage in closing_stages(setup, len(field)):
        stages.append(stage)
        plan.append(seat(setup, cards, stage, field, []))

    pace = Pace(break_minutes=setup.break_seconds // 60) if setup.auto_start else Pace()
    length = estimate_length(plan, setup.preset, cards, pace, setup.turns_each)
    limit = setup.round_seconds and -(-setup.round_seconds // 60)
    rounds = tuple(
        PlannedRound(
            stage,
            tuple(
                Tables(count, size, tellings_each(size, setup.preset, cards, setup.turns_each))
                for size, count in Counter(map(len, round.tables)).items()
            ),
            len(round.byes),
            min(minutes, limit or minutes),
        )
        for stage, round, minutes in zip(stages, plan, length.round_minutes, strict=True)
    )
    total = sum(round.minutes for round in rounds) + pace.break_minutes * (len(rounds) - 1)
    first = plan[0].renamed(named).tables[:_TABLES_SHOWN]
    return Preview(len(field), rounds, total, repeats, first)

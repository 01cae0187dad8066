"""What a tournament would be like, before it is created."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

from dixit_schemas.names import name_key
from dixit_schemas.tournament_commands import NewEntrant
from dixit_schemas.tournament_results import Stage
from dixit_schemas.tournament_setup import Setup
from dixit_schemas.tournament_views import Unmet
from dixit_tournament.rules.formats import table_sizes
from dixit_tournament.rules.length import Pace, estimate_length, tellings_each
from dixit_tournament.rules.room import filled_in, plan_rounds, seat
from dixit_tournament.rules.rounds import closing_stages
from dixit_tournament.seating import repeat_meetings
from dixit_tournament.seating.needs import unmet_in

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
    """`repeats` counts the pairs that meet again. Under Swiss that depends on the results.

    `unmet` are some of the needs that round 1 cannot meet.
    """

    entrants: int
    rounds: tuple[PlannedRound, ...]
    minutes: int
    repeats: int | None
    first_tables: tuple[tuple[str, ...], ...]
    unmet: tuple[Unmet, ...]


def preview(entrants: Sequence[NewEntrant], setup: Setup, cards: int) -> Preview:
    """May take seconds. Raises `TournamentError`."""
    named = {name_key(new.name): new.name for new in entrants}
    field = {name_key(new.name): filled_in(new.needs, setup) for new in entrants}
    sizes = table_sizes(setup, cards)
    if setup.format == "mixer":
        seated = plan_rounds(setup, sizes, field)
        repeats = len(repeat_meetings(round for round, _ in seated))
    else:
        seated, repeats = [seat(setup, sizes, "qualifying", field, [])] * setup.rounds, None
    stages: list[Stage] = ["qualifying"] * setup.rounds
    for stage in closing_stages(setup, len(field)):
        stages.append(stage)
        seated.append(seat(setup, sizes, stage, field, []))
    plan = [round for round, _ in seated]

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
    unmet = tuple(islice(unmet_in(*seated[0], field, named), _TABLES_SHOWN))
    return Preview(len(field), rounds, total, repeats, first, unmet)

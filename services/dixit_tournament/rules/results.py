"""What happened at the tables, and what the organiser ruled: all that standings are made from."""

from msgspec import Struct

from dixit_schemas.tournament_results import EntrantId, Score, Stage


class TableResult(Struct, frozen=True):
    """Rounds are numbered from 1 through all stages. A table counts once it is finished."""

    round: int
    table: int
    scores: tuple[Score, ...]
    stage: Stage = "qualifying"
    finished: bool = True


class Bye(Struct, frozen=True):
    round: int
    entrant: EntrantId


class Penalty(Struct, frozen=True):
    """Placement points taken from the qualifying total. A negative penalty gives them back."""

    entrant: EntrantId
    points: int | float
    reason: str


class Correction(Struct, frozen=True):
    """Replaces an entrant's score in one round. The latest correction holds."""

    round: int
    score: Score
    reason: str


class Results(Struct, frozen=True):
    """`entrants` includes drop-outs. `rounds_to_come` counts those of any stage not yet seated."""

    entrants: tuple[EntrantId, ...]
    tables: tuple[TableResult, ...] = ()
    byes: tuple[Bye, ...] = ()
    penalties: tuple[Penalty, ...] = ()
    corrections: tuple[Correction, ...] = ()
    rounds_to_come: int = 0
    disqualified: frozenset[EntrantId] = frozenset()

"""Byes and seat order, shared out over the rounds."""

from collections import Counter
from collections.abc import Iterable, Sequence

from dixit_schemas.tournament_results import EntrantId
from dixit_tournament.errors import TournamentError
from dixit_tournament.seating.chance import by_lot
from dixit_tournament.seating.tables import Round


def distinct(entrants: Iterable[EntrantId]) -> list[EntrantId]:
    listed = list(entrants)
    if len(set(listed)) < len(listed):
        raise TournamentError(f"{Counter(listed).most_common(1)[0][0]!r} is listed twice.")
    return listed


def next_byes(queue: Sequence[int], had: Counter[int], count: int) -> list[int]:
    """Those with the fewest byes so far, and among them the first in the queue."""
    return sorted(queue, key=had.__getitem__)[:count]


def byes_so_far(players: Sequence[EntrantId], past: Sequence[Round]) -> Counter[int]:
    """A round that was missed counts as one, so that a late entrant plays first."""
    sat = Counter(entrant for round_ in past for table in round_.tables for entrant in table)
    return Counter({number: len(past) - sat[entrant] for number, entrant in enumerate(players)})


def past_tables(players: Sequence[EntrantId], past: Sequence[Round]) -> list[list[int]]:
    """Every table so far, by position in `players` and without those who have left."""
    number = {entrant: number for number, entrant in enumerate(players)}
    return [[number[e] for e in table if e in number] for round_ in past for table in round_.tables]


class SeatOrder:
    """Whoever has told first least often tells first; then those who have sat latest."""

    def __init__(self, past: Sequence[Round], seed: str) -> None:
        self._seed = seed
        self._rounds = 0
        self._opened: Counter[EntrantId] = Counter()
        self._earliness: Counter[EntrantId] = Counter()
        for round_ in past:
            self._note(round_)

    def seat(
        self, players: Sequence[EntrantId], tables: Iterable[Iterable[int]], byes: Iterable[int]
    ) -> Round:
        round_ = Round(
            tuple(self._ordered(players[p] for p in table) for table in tables),
            tuple(players[p] for p in byes),
        )
        self._note(round_)
        return round_

    def _ordered(self, table: Iterable[EntrantId]) -> tuple[EntrantId, ...]:
        drawn = by_lot(table, self._seed, f"seats {self._rounds + 1}")
        drawn.sort(key=self._earliness.__getitem__)
        first = min(drawn, key=self._opened.__getitem__)
        return (first, *(entrant for entrant in drawn if entrant != first))

    def _note(self, round_: Round) -> None:
        self._rounds += 1
        for table in round_.tables:
            self._opened.update(table[:1])
            for seat, entrant in enumerate(table):
                self._earliness[entrant] += len(table) - 1 - 2 * seat

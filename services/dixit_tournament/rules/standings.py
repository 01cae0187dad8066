"""The standings: placement points, then share of the table's points, then opponents' strength."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import zip_longest
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from dixit_schemas.tournament_results import EntrantId, PlayedGame, Score, Stage, Standing
from dixit_tournament.errors import TournamentError
from dixit_tournament.rules.placement import PAR, Placing, Scheme, place_table
from dixit_tournament.rules.results import Results, TableResult
from dixit_tournament.seating.chance import by_lot

_KNOCKOUT: tuple[Stage, ...] = ("semifinal", "final")
_UNPLACED = 100


class Standings(Struct, frozen=True):
    """`rows` is in a strict order to seat by: those who share a rank are ordered by lot."""

    rows: tuple[Standing, ...]
    final: bool
    tables_playing: int
    champion: EntrantId | None


@dataclass
class _Record:
    """`tables` has each finished table, and the entrant's placing there."""

    tables: list[tuple[TableResult, Placing]] = field(default_factory=list)
    bye_rounds: list[int] = field(default_factory=list)
    knockout_places: dict[Stage, int] = field(default_factory=dict)
    penalty: Fraction = Fraction(0)
    playing: bool = False

    @cached_property
    def qualifying(self) -> list[Placing]:
        return [p for table, p in self.tables if table.stage == "qualifying" and p.place]

    @cached_property
    def has_played(self) -> bool:
        return any(placing.place and not placing.score.no_show for _, placing in self.tables)

    @cached_property
    def reached(self) -> Stage:
        return next((s for s in _KNOCKOUT[::-1] if s in self.knockout_places), "qualifying")

    @cached_property
    def average(self) -> Fraction:
        return _mean([placing.points for placing in self.qualifying], PAR)

    def bye(self, scheme: Scheme) -> Fraction:
        if scheme.bye == "nothing" or (scheme.needs_play and not self.has_played):
            return Fraction(0)
        return self.average if scheme.bye == "average" else PAR

    def earned(self, table: TableResult, placing: Placing, scheme: Scheme) -> Fraction:
        """Whoever made a move at a table that came to no result has it as a bye."""
        if table.stage != "qualifying" or placing.score.no_show:
            return Fraction(0)
        return placing.points if placing.place or placing.score.idle else self.bye(scheme)

    def points(self, scheme: Scheme) -> Fraction:
        byes = self.bye(scheme) * len(self.bye_rounds)
        return sum((self.earned(*game, scheme) for game in self.tables), byes - self.penalty)


def compute_standings(results: Results, scheme: Scheme, *, seed: str) -> Standings:
    """Raises `TournamentError` if the results contradict each other or name a stranger."""
    _check(results)
    corrected = {(c.round, c.score.entrant): c.score for c in results.corrections}
    records, tables = _tally(results, scheme, corrected)
    opponents = _opponents(tables, {e: record.average for e, record in records.items()})
    merit = {
        e: (
            record.points(scheme),
            _mean([placing.share for placing in record.qualifying], Fraction(0)),
            opponents.get(e, Fraction(0)),
        )
        for e, record in records.items()
    }
    ranked = {
        e: e not in results.disqualified
        and (record.has_played or record.reached != "qualifying" or not scheme.needs_play)
        for e, record in records.items()
    }

    # Each sort is stable, so a tie at a later stage falls back on the order before it.
    order = by_lot(records, seed, "standings")
    order.sort(key=merit.__getitem__, reverse=True)
    for stage in _KNOCKOUT:
        order.sort(key=lambda e: records[e].knockout_places.get(stage, inf))
    order.sort(key=lambda e: (e in results.disqualified, not ranked[e]))

    def ahead_by(e: EntrantId, next_: EntrantId | None) -> str | None:
        if next_ is None or not ranked[next_] or (stage := records[e].reached) == "qualifying":
            return None
        own, other = records[e].knockout_places, records[next_].knockout_places
        if own[stage] != other.get(stage) or own[stage] >= _UNPLACED:
            return None
        return "semifinal" if own != other else "qualifying" if merit[e] != merit[next_] else "lot"

    rows: list[Standing] = []
    for position, (entrant, next_) in enumerate(zip_longest(order, order[1:]), 1):
        record = records[entrant]
        tied = (
            rows and rows[-1].reached == "qualifying" and merit[rows[-1].entrant] == merit[entrant]
        )
        points, share, strength = map(_shown, merit[entrant])
        games = tuple(
            _game(table, p, record.earned(table, p, scheme), (table.round, entrant) in corrected)
            for table, p in record.tables
        )
        rows.append(
            Standing(
                rank=len(order) if not ranked[entrant] else rows[-1].rank if tied else position,
                entrant=entrant,
                points=points,
                share=share,
                opponents=strength,
                reached=record.reached,
                games=games,
                bye_rounds=tuple(sorted(record.bye_rounds)),
                penalty=penalty if (penalty := _shown(record.penalty)) % 1 else int(penalty),
                playing=record.playing,
                bye_points=_shown(record.bye(scheme)),
                ranked=ranked[entrant],
                ahead_by=ahead_by(entrant, next_),
            )
        )
    playing = sum(not table.finished for table in results.tables)
    final = bool(results.tables) and not playing and not results.rounds_to_come
    leaders = [row for row in rows if row.rank == 1]
    crowned = final and len(leaders) == 1 and (_has_won(leaders[0]) or not scheme.needs_play)
    return Standings(tuple(rows), final, playing, leaders[0].entrant if crowned else None)


def _has_won(leader: Standing) -> bool:
    """A closing round that came to no result crowns nobody."""
    if leader.reached == "qualifying" or not leader.ranked:
        return leader.ranked
    return not (leader.games[-1].no_result or leader.games[-1].no_show)


def _shown(figure: Fraction) -> float:
    return round(float(figure), 2)


def _game(table: TableResult, placing: Placing, earned: Fraction, corrected: bool) -> PlayedGame:
    return PlayedGame(
        round=table.round,
        table=table.table,
        stage=table.stage,
        place=placing.place,
        placement_points=_shown(earned),
        game_points=placing.score.points,
        stand_in_points=placing.score.stand_in_points,
        no_show=placing.score.no_show,
        corrected=corrected,
        no_result=not placing.place,
    )


def _tally(
    results: Results, scheme: Scheme, corrected: dict[tuple[int, EntrantId], Score]
) -> tuple[dict[EntrantId, _Record], list[TableResult]]:
    """Each entrant's record, and the qualifying tables that have a result."""
    records = {entrant: _Record() for entrant in results.entrants}
    placed = []
    for table in sorted(results.tables, key=lambda table: table.round):
        scores = tuple(corrected.get((table.round, x.entrant), x) for x in table.scores)
        placings = place_table(replace(table, scores=scores), scheme, results.disqualified)
        if table.finished and table.stage == "qualifying" and placings[0].place:
            placed.append(table)
        for placing in placings:
            record = records[placing.score.entrant]
            if table.stage != "qualifying":
                # Until they have a result, entrants keep their order, behind those with one.
                place = table.finished and placing.place
                record.knockout_places[table.stage] = place or _UNPLACED + placing.score.no_show
            if table.finished:
                record.tables.append((table, placing))
            else:
                record.playing = True
    for bye in results.byes:
        records[bye.entrant].bye_rounds.append(bye.round)
    for penalty in results.penalties:
        records[penalty.entrant].penalty += Fraction(str(penalty.points))
    return records, placed


def _opponents(
    tables: Sequence[TableResult], average: dict[EntrantId, Fraction]
) -> dict[EntrantId, Fraction]:
    """The mean, over an entrant's tables, of the others' placement points a game."""
    faced: dict[EntrantId, list[Fraction]] = {}
    for table in tables:
        total = sum(average[score.entrant] for score in table.scores)
        others = max(1, len(table.scores) - 1)
        for score in table.scores:
            faced.setdefault(score.entrant, []).append((total - average[score.entrant]) / others)
    return {entrant: _mean(strengths, PAR) for entrant, strengths in faced.items()}


def _mean(values: Sequence[Fraction], of_none: Fraction) -> Fraction:
    return sum(values[1:], values[0]) / len(values) if values else of_none


def _seats(results: Results) -> Iterator[tuple[int, EntrantId]]:
    return ((table.round, score.entrant) for table in results.tables for score in table.scores)


def _check(results: Results) -> None:
    seats = set(_seats(results))
    turns = Counter([*_seats(results), *((bye.round, bye.entrant) for bye in results.byes)])
    named = {entrant for _, entrant in turns} | {penalty.entrant for penalty in results.penalties}
    if strangers := named.difference(results.entrants):
        raise TournamentError(f"{min(strangers)!r} is not an entrant.")
    for (round_, entrant), times in turns.items():
        if times > 1:
            raise TournamentError(f"{entrant!r} has more than one result in round {round_}.")
    for correction in results.corrections:
        if (correction.round, correction.score.entrant) not in seats:
            raise TournamentError(
                f"{correction.score.entrant!r} has no result in round {correction.round}."
            )

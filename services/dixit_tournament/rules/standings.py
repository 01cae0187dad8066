"""The standings: placement points, then share of the table's points, then opponents' strength."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from msgspec import Struct

from dixit_schemas.tournament_results import EntrantId, PlayedGame, Stage, Standing
from dixit_tournament.errors import TournamentError
from dixit_tournament.rules.placement import PAR, Placing, Scheme, place_table
from dixit_tournament.rules.results import Results, TableResult
from dixit_tournament.seating.chance import by_lot

_KNOCKOUT: tuple[Stage, ...] = ("semifinal", "final")


class Standings(Struct, frozen=True):
    """`rows` is in a strict order to seat by: those who share a rank are ordered by lot."""

    rows: tuple[Standing, ...]
    final: bool
    tables_playing: int
    champion: EntrantId | None


@dataclass
class _Record:
    games: list[PlayedGame] = field(default_factory=list)
    qualifying: list[Placing] = field(default_factory=list)
    bye_rounds: list[int] = field(default_factory=list)
    knockout_places: dict[Stage, int] = field(default_factory=dict)
    penalty: int = 0
    playing: bool = False


def compute_standings(results: Results, scheme: Scheme, *, seed: str) -> Standings:
    """Raises `TournamentError` if the results contradict each other or name a stranger."""
    _check(results)
    records, tables = _tally(results, scheme)
    average = {e: _mean([p.points for p in r.qualifying], PAR) for e, r in records.items()}
    opponents = _opponents(tables, average)
    merit: dict[EntrantId, tuple[Fraction, Fraction, Fraction]] = {}
    for entrant, record in records.items():
        bye = {"average": average[entrant], "par": PAR, "nothing": Fraction(0)}[scheme.bye]
        earned = average[entrant] * len(record.qualifying) + bye * len(record.bye_rounds)
        share = _mean([placing.share for placing in record.qualifying], Fraction(0))
        merit[entrant] = (earned - record.penalty, share, opponents.get(entrant, Fraction(0)))

    # Each sort is stable, so a tie at a later stage falls back on the order before it.
    order = by_lot(records, seed, "standings")
    order.sort(key=merit.__getitem__, reverse=True)
    for stage in _KNOCKOUT:
        places = {
            e: r.knockout_places[stage] for e, r in records.items() if stage in r.knockout_places
        }
        order = sorted((e for e in order if e in places), key=places.__getitem__) + [
            e for e in order if e not in places
        ]

    rows: list[Standing] = []
    for position, entrant in enumerate(order, 1):
        record = records[entrant]
        tied = (
            rows and rows[-1].reached == "qualifying" and merit[rows[-1].entrant] == merit[entrant]
        )
        points, share_shown, strength = (round(float(figure), 2) for figure in merit[entrant])
        rows.append(
            Standing(
                rank=rows[-1].rank if tied else position,
                entrant=entrant,
                points=points,
                share=share_shown,
                opponents=strength,
                reached=next(
                    (s for s in _KNOCKOUT[::-1] if s in record.knockout_places), "qualifying"
                ),
                games=tuple(record.games),
                bye_rounds=tuple(sorted(record.bye_rounds)),
                penalty=record.penalty,
                playing=record.playing,
            )
        )
    playing = sum(not table.finished for table in results.tables)
    final = bool(results.tables) and not playing and not results.rounds_to_come
    leaders = [row.entrant for row in rows if row.rank == 1]
    return Standings(
        tuple(rows), final, playing, leaders[0] if final and len(leaders) == 1 else None
    )


def _tally(results: Results, scheme: Scheme) -> tuple[dict[EntrantId, _Record], list[TableResult]]:
    """Each entrant's record, and the finished qualifying tables."""
    records = {entrant: _Record() for entrant in results.entrants}
    corrected = {(c.round, c.score.entrant): c.score for c in results.corrections}
    for table in sorted(results.tables, key=lambda table: table.round):
        scores = [corrected.get((table.round, score.entrant), score) for score in table.scores]
        qualifying = table.stage == "qualifying"
        for placing in place_table(scores, scheme):
            score = placing.score
            record = records[score.entrant]
            if not qualifying:
                # Until their game ends, entrants keep their order, behind those with a result.
                place = placing.place if table.finished else len(scores) + 1
                record.knockout_places[table.stage] = place
            if not table.finished:
                record.playing = True
                continue
            if qualifying:
                record.qualifying.append(placing)
            record.games.append(
                PlayedGame(
                    round=table.round,
                    table=table.table,
                    stage=table.stage,
                    place=placing.place,
                    placement_points=round(float(placing.points), 2) if qualifying else 0.0,
                    game_points=score.points,
                    stand_in_points=score.stand_in_points,
                    no_show=score.no_show,
                    corrected=(table.round, score.entrant) in corrected,
                )
            )
    for bye in results.byes:
        records[bye.entrant].bye_rounds.append(bye.round)
    for penalty in results.penalties:
        records[penalty.entrant].penalty += penalty.points
    return records, [t for t in results.tables if t.finished and t.stage == "qualifying"]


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

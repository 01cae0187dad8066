"""The part of the fold that keeps rounds and their tables."""

from datetime import datetime, timedelta

from dixit_schemas import tournament_events as e
from dixit_schemas.commands import AssignedSeat
from dixit_tournament.rules.doubts import doubt
from dixit_tournament.rules.fold_entrants import recounted
from dixit_tournament.rules.state import Entrant, SeatedRound, SeatedTable, Tournament
from dixit_tournament.seating.tables import Round


def seated(t: Tournament, event: e.RoundSeated, time: datetime) -> None:
    def seat(entrant: Entrant) -> AssignedSeat:
        return AssignedSeat(entrant.name, entrant.key, entrant.adapter, entrant.ref)

    seating = Round(event.tables, event.byes)
    for id in seating.field:
        t.entrants[id].has_played = True
    tables = [
        SeatedTable(
            event.round, n, ids, tuple(seat(t.entrants[id]) for id in ids), event.rules[len(ids)]
        )
        for n, ids in enumerate(event.tables, 1)
    ]
    for number in event.in_person:
        tables[number - 1].in_person = True
    table_of = {id: table for table in tables for id in table.entrants}
    ends_at = time + timedelta(seconds=event.seconds) if event.seconds else None
    t.rounds.append(
        SeatedRound(
            event.round,
            event.stage,
            seating,
            tables,
            table_of,
            len(tables),
            time,
            ends_at,
            t.number,
            starter=event.starter,
            boxes=len(event.in_person),
            draw=t.draw if t.draw and t.draw.seating == seating else None,
        )
    )
    t.draw, t.by_hand = None, False


def taken_back(t: Tournament) -> None:
    round = t.rounds.pop()
    t.draw, t.by_hand, t.taken_back = round.draw, True, t.taken_back + 1
    for table in round.tables:
        t.by_game.pop(table.game or "", None)
    t.corrections = {key: x for key, x in t.corrections.items() if x.round != round.number}
    t.rulings = [(x, ruling) for x, ruling in t.rulings if ruling.round != round.number]
    for id in round.seating.field.difference(*(earlier.seating.field for earlier in t.rounds)):
        t.entrants[id].has_played = False
    for id in round.lost:
        with recounted(t, t.entrants[id]) as entrant:
            entrant.checked_in = True


def finished(t: Tournament, event: e.TableFinished, time: datetime) -> None:
    round = t.rounds[event.round - 1]
    table = round.tables[event.table - 1]
    table.scores = event.scores
    if table.in_person and not event.scores[0].idle:
        table.reports, table.doubt = {}, doubt(event.scores, table.rules)
    for score in event.scores:
        if score.no_show and t.entrants[score.entrant].checked_in:
            round.lost.append(score.entrant)
            with recounted(t, t.entrants[score.entrant]) as entrant:
                entrant.checked_in = False
    round.playing -= 1
    if not round.playing:
        round.finished_at, round.closed_at, t.bulletin = time, t.number, t.number


def switched(t: Tournament, time: datetime, pause: bool) -> None:
    """Neither a round's limit nor a break runs down during a pause."""
    if t.rounds:
        round = t.rounds[-1]
        for table in round.tables:
            table.switched_at = t.number
        if t.paused_at and round.ends_at:
            round.ends_at += time - t.paused_at
        if t.paused_at and round.finished_at:
            round.finished_at += time - max(t.paused_at, round.finished_at)
    t.paused_at = time if pause else None

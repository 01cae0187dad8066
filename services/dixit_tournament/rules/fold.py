"""From commits to state. The fold never validates, seats or reads a clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import assert_never

from dixit_schemas import tournament_events as e
from dixit_schemas.commands import AssignedSeat
from dixit_schemas.commit import Commit, NeedsUpgrade
from dixit_schemas.names import name_key
from dixit_schemas.tournament_views import Announcement, Ruling
from dixit_text.names import appearances
from dixit_tournament.rules.placement import CURVES
from dixit_tournament.rules.results import Correction, Penalty
from dixit_tournament.rules.state import Entrant, SeatedRound, SeatedTable, Tournament
from dixit_tournament.seating.tables import Round

_TO_ALL = e.RoundSeated | e.TimeCalled | e.TournamentPaused | e.TournamentResumed | e.EndCalled
_BULLETINS = (
    _TO_ALL | e.ClockSetBack | e.SetupChanged | e.RoundExtended | e.Announced | e.TournamentEnded
)
_DIRECTIONS = (
    _TO_ALL | e.EntrantWithdrew | e.LinkReissued | e.TablePaused | e.TableResumed | e.TableStopped
)
_UNSCORED = (
    e.ClockSetBack
    | e.NothingChanged
    | e.TableOpened
    | e.Announced
    | e.LinkReissued
    | e.TablePaused
    | e.TableResumed
)


def fold(id: str, t: Tournament | None, commit: Commit[e.TournamentEvent]) -> Tournament:
    for number, event in enumerate(commit.events, commit.number):
        if t is None:
            if not isinstance(event, e.TournamentCreated):
                raise ValueError("a log begins with TournamentCreated")
            if event.version not in CURVES:
                raise NeedsUpgrade(f"version {event.version} of the tournament rules")
            t = Tournament(
                id,
                event.name,
                event.setup,
                event.deck,
                event.secret,
                event.organiser,
                commit.time,
                event.version,
            )
            continue
        t.number = number
        _evolve(t, event, commit.time)
        t.bulletin = number if isinstance(event, _BULLETINS) else t.bulletin
        t.directed = number if isinstance(event, _DIRECTIONS) else t.directed
        t.scored = t.scored if isinstance(event, _UNSCORED) else number
    assert t is not None
    return t


def _evolve(t: Tournament, event: e.TournamentEvent, time: datetime) -> None:
    match event:
        case e.SetupChanged(setup):
            t.setup = setup
        case e.OrganiserReplaced(organiser):
            t.organiser = organiser
        case e.EntrantAdded():
            _added(t, event)
        case e.EntrantCheckedIn(id, adapter, ref):
            with _recounted(t, t.entrants[id]) as entrant:
                entrant.checked_in, entrant.gone = True, None
                entrant.adapter, entrant.ref = adapter, ref
        case e.EntrantWithdrew(id, by_organiser):
            with _recounted(t, t.entrants[id]) as entrant:
                entrant.gone, entrant.gone_at = "removed" if by_organiser else "withdrawn", t.number
        case e.LinkReissued(id, key):
            entrant = t.by_key[key] = t.by_key.pop(t.entrants[id].key or "")
            entrant.key, entrant.issue = key, entrant.issue + 1
        case e.RoundSeated():
            _seated(t, event, time)
        case e.RoundExtended(seconds):
            assert t.rounds[-1].ends_at is not None
            t.rounds[-1].ends_at += timedelta(seconds=seconds)
        case e.TimeCalled():
            t.rounds[-1].time_called = True
        case e.TableOpened(round, number, game):
            t.rounds[round - 1].tables[number - 1].game = game
            if number == len(t.rounds[round - 1].tables):
                t.bulletin = t.number
        case e.TablePaused(number) | e.TableResumed(number):
            table = t.rounds[-1].tables[number - 1]
            table.paused, table.switched_at = isinstance(event, e.TablePaused), t.number
        case e.TableStopped(number):
            t.rounds[-1].tables[number - 1].stopped = True
        case e.TableFinished():
            _finished(t, event, time)
        case e.TournamentPaused() | e.TournamentResumed():
            _switched(t, time, isinstance(event, e.TournamentPaused))
        case e.Announced(text):
            t.announcements.append(Announcement(time, text))
        case e.PenaltyGiven(id, points, reason):
            t.penalties.append(Penalty(id, points, reason))
            t.rulings.append(Ruling("penalty", time, t.entrants[id].name, points, reason))
        case e.ResultCorrected(round, score, reason):
            t.corrections.append(Correction(round, score, reason))
            name = t.entrants[score.entrant].name
            t.rulings.append(Ruling("correction", time, name, score.points, reason, round))
        case e.EndCalled():
            t.end_called = True
        case e.TournamentEnded():
            t.ended_at, t.paused_at = time, None
        case e.ClockSetBack(seconds):
            last, back = t.rounds[-1], timedelta(seconds=seconds)
            last.ends_at = last.ends_at and last.ends_at - back
            last.finished_at = last.finished_at and last.finished_at - back
        case e.NothingChanged():
            pass
        case e.TournamentCreated():
            raise ValueError("a tournament is created only once")
        case _:
            assert_never(event)


def _count(t: Tournament, entrant: Entrant, sign: int) -> None:
    if not entrant.gone:
        t.staying += sign
        t.checked_in += sign * entrant.checked_in


@contextmanager
def _recounted(t: Tournament, entrant: Entrant) -> Iterator[Entrant]:
    _count(t, entrant, -1)
    yield entrant
    _count(t, entrant, 1)


def _added(t: Tournament, new: e.EntrantAdded) -> None:
    known_as = name_key(new.name)
    entrant = t.entrants[new.entrant] = t.by_name[known_as] = Entrant(
        new.entrant, new.name, known_as, new.key, new.details, new.adapter, new.ref, new.checked_in
    )
    t.by_appearance.update(dict.fromkeys(appearances(new.name), new.name))
    if new.key:
        t.by_key[new.key] = entrant
    _count(t, entrant, 1)


def _seated(t: Tournament, event: e.RoundSeated, time: datetime) -> None:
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
    table_of = {id: table for table in tables for id in table.entrants}
    ends_at = time + timedelta(seconds=event.seconds) if event.seconds else None
    t.rounds.append(
        SeatedRound(event.round, event.stage, seating, tables, table_of, len(tables), time, ends_at)
    )


def _finished(t: Tournament, event: e.TableFinished, time: datetime) -> None:
    round = t.rounds[event.round - 1]
    round.tables[event.table - 1].scores = event.scores
    for score in event.scores:
        if score.no_show:
            with _recounted(t, t.entrants[score.entrant]) as entrant:
                entrant.checked_in = False
    round.playing -= 1
    if not round.playing:
        round.finished_at, t.bulletin = time, t.number


def _switched(t: Tournament, time: datetime, pause: bool) -> None:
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

"""From commits to state. The fold never validates, seats or reads a clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import assert_never

from dixit_schemas import tournament_events as e
from dixit_schemas.commands import AssignedSeat
from dixit_schemas.commit import Commit, NeedsUpgrade
from dixit_schemas.ids import Key
from dixit_schemas.names import name_key
from dixit_schemas.tournament_results import EntrantId
from dixit_schemas.tournament_views import Announcement, Ruling
from dixit_text.names import appearances
from dixit_tournament.rules.doubts import doubt
from dixit_tournament.rules.history import act_of
from dixit_tournament.rules.placement import CURVES
from dixit_tournament.rules.results import Correction, Penalty
from dixit_tournament.rules.state import DrawnRound, Entrant, SeatedRound, SeatedTable, Tournament
from dixit_tournament.seating.tables import Round

_TO_ALL = e.RoundSeated | e.TimeCalled | e.TournamentPaused | e.TournamentResumed | e.EndCalled
_NOTICES = e.Announced | e.AnnouncementWithdrawn
_LINKS = e.LinkReissued | e.LinkClaimed
_SWITCHES = e.TablePaused | e.TableResumed
_DRAWS = e.RoundDrawn | e.SeatsSwapped | e.TableChanged
_REPORTS = e.ResultReported | e.ResultChecked
_CLOCK = e.ClockSetBack | e.RoundExtended
_BULLETINS = (
    _TO_ALL | _NOTICES | _DRAWS | _CLOCK | e.SetupChanged | e.RoundTakenBack | e.TournamentEnded
)
_DIRECTIONS = (
    _TO_ALL | _SWITCHES | e.Announced | e.EntrantWithdrew | e.TableStopped | e.TakeBackCalled
)
_UNSCORED = (
    _NOTICES
    | _LINKS
    | _SWITCHES
    | e.ClockSetBack
    | e.NothingChanged
    | e.TableOpened
    | _DRAWS
    | _REPORTS
)
_RULINGS = e.PenaltyGiven | e.ResultCorrected | e.EntrantDisqualified | e.EntrantReinstated


def fold(id: str, t: Tournament | None, commit: Commit[e.TournamentEvent]) -> Tournament:
    for number, event in enumerate(commit.events, commit.number):
        if t is None:
            if not isinstance(event, e.TournamentCreated):
                raise ValueError("a log begins with TournamentCreated")
            if event.version not in CURVES:
                raise NeedsUpgrade(f"version {event.version} of the tournament rules")
            chosen = event.name, event.setup, event.deck, event.secret, event.organiser
            t = Tournament(id, *chosen, commit.time, event.version)
            t.adapter, t.ref = event.adapter, event.ref
            continue
        t.number = number
        basis = _basis(t)
        _evolve(t, event, commit.time)
        if _unsettles(t, event, basis):
            t.unsettled = number
            t.bulletin = number if t.draw else t.bulletin
        if act := act_of(t, event, commit):
            t.history.append(act)
        t.bulletin = number if isinstance(event, _BULLETINS) else t.bulletin
        if isinstance(event, _DIRECTIONS):
            t.directed = t.directed_all = number
        t.scored = t.scored if isinstance(event, _UNSCORED) else number
    assert t is not None
    return t


def _basis(t: Tournament) -> tuple[int, object]:
    """What every draw depends on: who is there, and which stage comes next."""
    return t.present, (t.setup.in_person, len(t.rounds) < t.setup.rounds or t.setup.finish)


def _unsettles(t: Tournament, event: e.TournamentEvent, before: tuple[int, object]) -> bool:
    """Whether a draw made before this event would no longer hold."""
    closing = t.draw if t.draw and t.draw.stage != "qualifying" else None
    match event:
        case e.RoundSeated() | e.RoundTakenBack():
            return False
        case e.EntrantWithdrew(id) | e.NeedsChanged(id) if closing:
            return id in closing.table_of
        case e.NeedsChanged():
            return True
    by_standing = closing or t.setup.format == "swiss"
    return _basis(t) != before or bool(by_standing and isinstance(event, _RULINGS))


def _evolve(t: Tournament, event: e.TournamentEvent, time: datetime) -> None:
    match event:
        case e.SetupChanged(setup):
            next = slice(len(t.rounds), len(t.rounds) + 1)
            if any(setup.starts[next]) and setup.starts[next] != t.setup.starts[next]:
                t.by_hand = False
            t.setup = setup
        case e.OrganiserReplaced(organiser):
            t.organiser = organiser
        case e.HelperAdded(name) | e.HelperRemoved(name):
            t.helpers = {k: x for k, x in t.helpers.items() if name_key(x.name) != name_key(name)}
            if isinstance(event, e.HelperAdded):
                t.helpers[event.key] = event
        case e.EntrantAdded():
            _added(t, event)
        case e.EntrantHeld(id, status):
            with _recounted(t, t.entrants[id]) as entrant:
                entrant.gone, entrant.approved = status, status != "pending"
        case e.EntrantAdmitted(id):
            with _recounted(t, t.entrants[id]) as entrant:
                entrant.gone, entrant.approved = None, True
        case e.NeedsChanged(id, needs):
            t.entrants[id].needs = needs
        case e.EntrantsSeeded(ids):
            t.seeds, t.draw, t.bulletin = ids, None, t.number
        case e.EntrantEdited(id, name, details):
            entrant = t.entrants[id]
            _unlist(t, entrant)
            entrant.name, entrant.name_key, entrant.details = name, name_key(name), details
            entrant.drawn_as = entrant.drawn_as if entrant.has_played else entrant.name_key
            _list(t, entrant)
        case e.EntrantsCleared(ids):
            _cleared(t, ids)
        case e.PlayersCheckedIn():
            _players_checked_in(t)
        case e.EntrantCheckedIn(id, adapter, ref):
            with _recounted(t, t.entrants[id]) as entrant:
                if entrant.gone == "removed":
                    _give_seat(t, entrant)
                entrant.checked_in, entrant.gone, entrant.approved = True, None, True
                entrant.adapter, entrant.ref = adapter, ref
        case e.EntrantWithdrew(id, by_organiser):
            with _recounted(t, t.entrants[id]) as entrant:
                entrant.gone, entrant.gone_at = "removed" if by_organiser else "withdrawn", t.number
        case e.LinkReissued(id, key):
            entrant = t.entrants[id]
            _end_link(t, entrant)
            entrant.link, entrant.claims, entrant.issue = key, (), entrant.issue + 1
            _keyed(t, entrant, key)
        case e.LinkClaimed(id, key):
            t.entrants[id].claims += ((key, time),)
            _keyed(t, t.entrants[id], key)
        case e.RoundDrawn(round, stage, tables, byes, in_person):
            table_of = {id: n for n, ids in enumerate(tables, 1) for id in ids}
            seating = Round(tables, byes)
            t.draw = DrawnRound(round, stage, seating, set(in_person), table_of, t.number)
        case e.SeatsSwapped(one, other):
            assert t.draw is not None
            t.draw.seating = t.draw.seating.swapped(one, other)
            t.draw.table_of = {id: n for n, x in enumerate(t.draw.seating.tables, 1) for id in x}
        case e.TableChanged(number, has_box):
            assert t.draw is not None
            (t.draw.in_person.add if has_box else t.draw.in_person.discard)(number)
        case e.RoundSeated():
            _seated(t, event, time)
        case e.TakeBackCalled():
            t.rounds[-1].taking_back = True
        case e.RoundTakenBack():
            _taken_back(t)
        case e.RoundExtended(seconds):
            assert t.rounds[-1].ends_at is not None
            t.rounds[-1].ends_at += timedelta(seconds=seconds)
        case e.TimeCalled():
            t.rounds[-1].time_called = True
        case e.TableOpened(round, number, game):
            table = t.by_game[game] = t.rounds[round - 1].tables[number - 1]
            table.game = game
            if all(later.in_person for later in t.rounds[round - 1].tables[number:]):
                t.bulletin = t.number
        case e.TablePaused(number) | e.TableResumed(number):
            table = t.rounds[-1].tables[number - 1]
            table.paused, table.switched_at = isinstance(event, e.TablePaused), t.number
        case e.TableStopped(number):
            t.rounds[-1].tables[number - 1].stopped = True
        case e.ResultReported(round, number, id):
            table = t.rounds[round - 1].tables[number - 1]
            table.reports[id] = event
            table.reported += 1
        case e.ResultChecked(round, number):
            table = t.rounds[round - 1].tables[number - 1]
            table.reports, table.checked, table.doubt = {}, True, event.doubt
        case e.TableFinished():
            _finished(t, event, time)
        case e.TournamentPaused() | e.TournamentResumed():
            _switched(t, time, isinstance(event, e.TournamentPaused))
        case e.Announced(text):
            t.announcements.append(Announcement(time, text, t.number))
        case e.AnnouncementWithdrawn(number):
            t.announcements = [said for said in t.announcements if said.number != number]
        case e.PenaltyGiven(id, points, reason):
            t.penalties.append(Penalty(id, points, reason))
            t.rulings.append((t.entrants[id], Ruling("penalty", time, "", points, reason)))
        case e.ResultCorrected(round, score, reason):
            t.corrections[round, score.entrant] = Correction(round, score, reason)
            table = t.rounds[round - 1].table_of[score.entrant]
            table.reports, table.checked, table.doubt = {}, True, None
            ruling = Ruling("correction", time, "", score.points, reason, round, score.no_show)
            t.rulings.append((t.entrants[score.entrant], ruling))
        case e.EntrantDisqualified(id, reason) | e.EntrantReinstated(id, reason):
            out = t.entrants[id].disqualified = isinstance(event, e.EntrantDisqualified)
            kind = "disqualification" if out else "reinstatement"
            t.rulings.append((t.entrants[id], Ruling(kind, time, "", 0, reason)))
        case e.EndCalled():
            t.end_called, t.draw = True, None
        case e.TournamentEnded():
            t.ended_at, t.paused_at, t.draw = time, None, None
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
    elif entrant.gone == "pending":
        t.pending += sign
    elif entrant.gone == "waiting":
        (t.waiting.append if sign > 0 else t.waiting.remove)(entrant.id)


@contextmanager
def _recounted(t: Tournament, entrant: Entrant) -> Iterator[Entrant]:
    _count(t, entrant, -1)
    yield entrant
    _count(t, entrant, 1)


def _added(t: Tournament, new: e.EntrantAdded) -> None:
    known_as, link = name_key(new.name), None if new.own_token else new.key
    entered = new.name, known_as, new.key, new.details, new.adapter, new.ref, new.checked_in
    entrant = t.entrants[new.entrant] = Entrant(new.entrant, *entered, known_as, link, new.source)
    entrant.needs, entrant.member = new.needs or entrant.needs, new.member
    entrant.gone, entrant.approved = new.held, new.held != "pending"
    _list(t, entrant)
    if new.key:
        t.by_key[new.key] = entrant
    if link:
        t.by_link[link] = entrant
    if new.source:
        t.by_source.setdefault(new.source, []).append(entrant.id)
    t.entered += 1
    _count(t, entrant, 1)


def _cleared(t: Tournament, ids: tuple[EntrantId, ...]) -> None:
    if t.draw and not t.draw.seating.field.isdisjoint(ids):
        t.draw = None
    for id in ids:
        entrant = t.entrants.pop(id)
        _count(t, entrant, -1)
        _unlist(t, entrant)
        _end_link(t, entrant)
        del t.by_key[entrant.key or ""]
        t.by_source[entrant.source or ""].remove(id)


def _list(t: Tournament, entrant: Entrant) -> None:
    t.by_name[entrant.name_key] = entrant
    t.by_appearance.update(dict.fromkeys(appearances(entrant.name), entrant.name))


def _unlist(t: Tournament, entrant: Entrant) -> None:
    del t.by_name[entrant.name_key]
    for look in appearances(entrant.name):
        t.by_appearance.pop(look, None)


def _end_link(t: Tournament, entrant: Entrant) -> None:
    for key in (entrant.link, *(key for key, _ in entrant.claims)):
        t.by_link.pop(key or "", None)


def _keyed(t: Tournament, entrant: Entrant, key: Key) -> None:
    del t.by_key[entrant.key or ""]
    t.by_key[key] = t.by_link[key] = entrant
    entrant.key = key
    _give_seat(t, entrant)


def _give_seat(t: Tournament, entrant: Entrant) -> None:
    """Thousands may claim their links as a round begins, so only their own table is woken."""
    entrant.keyed_at = t.number
    if t.playing and (table := t.playing.table_of.get(entrant.id)):
        table.keyed_at = t.directed = t.number


def _players_checked_in(t: Tournament) -> None:
    round = t.rounds[-1]
    absent = {score.entrant for x in round.tables for score in t.result(x) if score.no_show}
    for id in round.seating.field - absent:
        with _recounted(t, t.entrants[id]) as entrant:
            entrant.checked_in = True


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


def _taken_back(t: Tournament) -> None:
    round = t.rounds.pop()
    t.draw, t.by_hand, t.taken_back = round.draw, True, t.taken_back + 1
    for table in round.tables:
        t.by_game.pop(table.game or "", None)
    t.corrections = {key: x for key, x in t.corrections.items() if x.round != round.number}
    t.rulings = [(x, ruling) for x, ruling in t.rulings if ruling.round != round.number]
    for id in round.seating.field.difference(*(earlier.seating.field for earlier in t.rounds)):
        t.entrants[id].has_played = False
    for id in round.lost:
        with _recounted(t, t.entrants[id]) as entrant:
            entrant.checked_in = True


def _finished(t: Tournament, event: e.TableFinished, time: datetime) -> None:
    round = t.rounds[event.round - 1]
    table = round.tables[event.table - 1]
    table.scores = event.scores
    if table.in_person and not event.scores[0].idle:
        table.reports, table.doubt = {}, doubt(event.scores, table.rules)
    for score in event.scores:
        if score.no_show and t.entrants[score.entrant].checked_in:
            round.lost.append(score.entrant)
            with _recounted(t, t.entrants[score.entrant]) as entrant:
                entrant.checked_in = False
    round.playing -= 1
    if not round.playing:
        round.finished_at, round.closed_at, t.bulletin = time, t.number, t.number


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

"""From commits to state. The fold never validates, seats or reads a clock."""

from datetime import datetime, timedelta
from typing import assert_never

from dixit_schemas import tournament_events as e
from dixit_schemas.commit import Commit, NeedsUpgrade
from dixit_schemas.names import name_key
from dixit_schemas.tournament_views import Announcement, Ruling
from dixit_tournament.rules import fold_entrants as entrants
from dixit_tournament.rules import fold_rounds as rounds
from dixit_tournament.rules.history import act_of
from dixit_tournament.rules.placement import CURVES
from dixit_tournament.rules.results import Correction, Penalty
from dixit_tournament.rules.state import DrawnRound, Tournament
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
            entrants.added(t, event)
        case e.EntrantHeld(id, status):
            with entrants.recounted(t, t.entrants[id]) as entrant:
                entrant.gone, entrant.approved = status, status != "pending"
        case e.EntrantAdmitted(id):
            with entrants.recounted(t, t.entrants[id]) as entrant:
                entrant.gone, entrant.approved = None, True
        case e.NeedsChanged(id, needs):
            t.entrants[id].needs = needs
        case e.EntrantsSeeded(ids):
            t.seeds, t.draw, t.bulletin = ids, None, t.number
        case e.EntrantEdited(id, name, details):
            entrant = t.entrants[id]
            entrants.unlist_name(t, entrant)
            entrant.name, entrant.name_key, entrant.details = name, name_key(name), details
            entrant.drawn_as = entrant.drawn_as if entrant.has_played else entrant.name_key
            entrants.list_name(t, entrant)
        case e.EntrantsCleared(ids):
            entrants.cleared(t, ids)
        case e.PlayersCheckedIn():
            entrants.players_checked_in(t)
        case e.EntrantCheckedIn(id, adapter, ref):
            with entrants.recounted(t, t.entrants[id]) as entrant:
                if entrant.gone == "removed":
                    entrants.give_seat(t, entrant)
                entrant.checked_in, entrant.gone, entrant.approved = True, None, True
                entrant.adapter, entrant.ref = adapter, ref
        case e.EntrantWithdrew(id, by_organiser):
            with entrants.recounted(t, t.entrants[id]) as entrant:
                entrant.gone, entrant.gone_at = "removed" if by_organiser else "withdrawn", t.number
        case e.LinkReissued(id, key):
            entrant = t.entrants[id]
            entrants.end_link(t, entrant)
            entrant.link, entrant.claims, entrant.issue = key, (), entrant.issue + 1
            entrants.keyed(t, entrant, key)
        case e.LinkClaimed(id, key):
            t.entrants[id].claims += ((key, time),)
            entrants.keyed(t, t.entrants[id], key)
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
            rounds.seated(t, event, time)
        case e.TakeBackCalled():
            t.rounds[-1].taking_back = True
        case e.RoundTakenBack():
            rounds.taken_back(t)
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
            rounds.finished(t, event, time)
        case e.TournamentPaused() | e.TournamentResumed():
            rounds.switched(t, time, isinstance(event, e.TournamentPaused))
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

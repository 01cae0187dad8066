"""Who did what. Each commit names the key that sent it, and this puts a name to the key."""

from collections.abc import Sequence

from msgspec.structs import replace

from dixit_schemas import tournament_events as e
from dixit_schemas.commit import Commit
from dixit_schemas.subjects import OPERATOR
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_views import Act
from dixit_tournament.rules.state import Tournament

_OF_THE_ROUND = e.RoundExtended | e.TimeCalled | e.TakeBackCalled
_OF_ALL = e.EndCalled | e.OrganiserReplaced | e.SetupChanged
_SWITCHES = e.TournamentPaused | e.TournamentResumed


def act_of(
    t: Tournament, event: e.TournamentEvent, commit: Commit[e.TournamentEvent]
) -> Act | None:
    """`t` has the event folded in. None for one that an organiser need not look up."""
    act, cause = Act(t.number, commit.time, type(event).__name__, "host"), commit.cause
    match event:
        case e.RoundDrawn(round) | e.RoundSeated(round):
            act = replace(act, round=round)
        case e.SeatsSwapped(one, other):
            names = t.entrants[one].name, t.entrants[other].name
            act = replace(act, round=len(t.rounds) + 1, names=names)
        case e.TableChanged(table):
            act = replace(act, round=len(t.rounds) + 1, table=table)
        case e.TableStopped(table):
            act = replace(act, round=len(t.rounds), table=table)
        case e.ResultReported(round, table, _, _, scores) | e.TableFinished(round, table, scores):
            confirms = isinstance(event, e.ResultReported) and len(commit.events) > 1
            if cause is None or confirms:
                return None
            act = _with_scores(t, replace(act, round=round, table=table), scores)
        case e.ResultChecked(round, table):
            if any(isinstance(x, e.TableFinished | e.ResultCorrected) for x in commit.events):
                return None
            act = replace(act, round=round, table=table)
        case e.ResultCorrected(round, score):
            table = t.rounds[round - 1].table_of[score.entrant].number
            act = _with_scores(t, replace(act, round=round, table=table), [score])
        case e.PenaltyGiven(id, points):
            act = replace(act, names=(t.entrants[id].name,), points=(points,))
        case (
            e.EntrantDisqualified(id)
            | e.EntrantReinstated(id)
            | e.EntrantAdmitted(id)
            | e.EntrantWithdrew(id, True)
        ):
            act = replace(act, names=(t.entrants[id].name,))
        case e.HelperAdded(name) | e.HelperRemoved(name):
            act = replace(act, names=(name,))
        case _ if isinstance(event, _OF_THE_ROUND):
            act = replace(act, round=len(t.rounds))
        case _ if not isinstance(event, _OF_ALL | _SWITCHES):
            return None
    if cause is None:
        return act
    key, first = cause.key or "", commit.events[0]
    if isinstance(first, e.ResultReported):
        role = "entrant" if key in t.by_key else "slip"
        return replace(act, role=role, by=t.entrants[first.entrant].name)
    if helper := t.helpers.get(key):
        return replace(act, role=helper.role, by=helper.name)
    return replace(act, role="operator" if cause.adapter == OPERATOR else "organiser")


def _with_scores(t: Tournament, act: Act, scores: Sequence[Score]) -> Act:
    names = tuple(t.entrants[score.entrant].name for score in scores)
    return replace(act, names=names, points=tuple(None if x.no_show else x.points for x in scores))

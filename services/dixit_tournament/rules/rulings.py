"""What an organiser can rule about an entrant's results."""

from msgspec.structs import replace

from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.replies import Reason, refuse
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_setup import MOST_POINTS
from dixit_tournament.rules.state import Decision, Entrant, SeatedTable, Tournament

RulingCommand = c.Penalise | c.CorrectResult | c.Disqualify | c.Reinstate


def rule(t: Tournament, entrant: Entrant, command: RulingCommand) -> Decision:
    match command:
        case c.Penalise(points=points, reason=reason):
            if not abs(points) <= MOST_POINTS:
                message = f"A penalty takes or gives back at most {MOST_POINTS:,} points."
                return refuse(Reason.MALFORMED, message, "points_limit", count=MOST_POINTS)
            return [e.PenaltyGiven(entrant.id, round(points, 2), reason)]
        case c.CorrectResult():
            return _correct(t, entrant, command)
        case c.Disqualify(reason=reason):
            out = [] if entrant.gone == "removed" else [e.EntrantWithdrew(entrant.id, True)]
            return [] if entrant.disqualified else [*out, e.EntrantDisqualified(entrant.id, reason)]
        case c.Reinstate(reason=reason):
            return [e.EntrantReinstated(entrant.id, reason)] if entrant.disqualified else []


def _correct(t: Tournament, entrant: Entrant, command: c.CorrectResult) -> Decision:
    if not 0 <= command.points <= MOST_POINTS:
        return refuse(
            Reason.MALFORMED,
            f"Game points go from 0 to {MOST_POINTS:,}.",
            "points_limit",
            count=MOST_POINTS,
        )
    round = t.round(command.round)
    table = round.table_of.get(entrant.id) if round else None
    if table is None or table.scores is None:
        message = f"{entrant.name} has no finished game in round {command.round}."
        return refuse(
            Reason.WRONG_ROUND, message, "no_finished_game", name=entrant.name, round=command.round
        )
    score = Score(entrant.id, command.points, no_show=command.no_show)
    return correction(t, table, score, command.reason)


def correction(
    t: Tournament, table: SeatedTable, score: Score, reason: str
) -> list[e.TournamentEvent]:
    entrant, old = t.entrants[score.entrant], t.result(table)[table.entrants.index(score.entrant)]
    score = replace(score, stand_in_points=old.stand_in_points)
    events: list[e.TournamentEvent] = [e.ResultCorrected(table.round, score, reason)]
    # Being taken for a no-show cost them their check-in.
    was_there = old.no_show and not score.no_show and table.round == len(t.rounds)
    if was_there and not (entrant.gone or entrant.checked_in):
        events.append(e.EntrantCheckedIn(entrant.id, entrant.adapter, entrant.ref))
    return events

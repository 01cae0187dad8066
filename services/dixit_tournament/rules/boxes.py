"""The results of tables that play with a box: reported and confirmed by players, or entered."""

import hmac
from collections.abc import Iterator

from msgspec.structs import replace

from dixit_schemas import limits
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.ids import Key
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_setup import MOST_POINTS
from dixit_schemas.tournament_views import Flag, Report
from dixit_tournament.rules.doubts import doubt
from dixit_tournament.rules.links import slip_code
from dixit_tournament.rules.rulings import correction
from dixit_tournament.rules.state import Caller, Decision, Entrant, SeatedTable, Tournament

MOST_REPORTS = 50

_FLAGGED = ("missing", "disputed", "unlikely")
_MESSAGES = {
    "no_such_table": "Round {round} has no table {table} in play.",
    "plays_online": "Table {table} plays online, and is scored by the host.",
    "not_at_table": "{name} is not at table {table}.",
    "named_twice": "{name} is named twice.",
    "points_missing": "The points of {name} are missing.",
    "points_range": "Game points go from 0 to {most:,}.",
    "not_your_table": "Only the players at table {table} can report its points.",
    "second_phone": "A second player must confirm, from another phone.",
    "other_phone": "{name} has reported from another phone.",
    "many_reports": "This table has sent too many reports. Tell the organiser.",
    "has_result": "Table {table} has another result already.",
}


def report(t: Tournament, caller: Caller, command: c.ReportResult, host_secret: str) -> Decision:
    table = _table(t, command.round, command.table)
    if isinstance(table, Refused):
        return table
    if not table.in_person:
        return _refused(Reason.FORBIDDEN, "plays_online", table=table.number)
    player = _reporter(t, caller, command, table, host_secret)
    if isinstance(player, Refused):
        return player
    scores = _scores(t, table, command.points)
    if isinstance(scores, Refused):
        return scores
    if (earlier := table.reports.get(player.id)) and earlier.scores == scores:
        return []
    if table.reported >= MOST_REPORTS:
        return _refused(Reason.FORBIDDEN, "many_reports")
    said = e.ResultReported(table.round, table.number, player.id, caller.key or "", scores)
    others = {x.scores for id, x in table.reports.items() if id != player.id}
    if table.scores is None and others == {scores}:
        return [said, e.TableFinished(table.round, table.number, scores)]
    return [said]


def _reporter(
    t: Tournament, caller: Caller, command: c.ReportResult, table: SeatedTable, host_secret: str
) -> Entrant | Refused:
    """An entrant is who their token says. A slip is trusted as paper is: one name for one phone."""
    own = t.by_key.get(caller.key or "")
    code = slip_code(host_secret, t, table.round, table.number).encode()
    has_slip = caller.key and hmac.compare_digest((command.slip or "").encode(), code)
    player = own or (t.named(command.player or "") if has_slip else None)
    if player is None or player.id not in table.entrants or player.gone == "removed":
        return _refused(Reason.NOT_SEATED, "not_your_table", table=table.number)
    for id, earlier in table.reports.items():
        if id != player.id and earlier.key == caller.key:
            return _refused(Reason.FORBIDDEN, "second_phone")
        if id == player.id and earlier.key != caller.key and not own:
            return _refused(Reason.FORBIDDEN, "other_phone", name=player.name)
    return player


def enter(t: Tournament, caller: Caller, command: c.EnterResult) -> Decision:
    table = _table(t, command.round, command.table)
    if isinstance(table, Refused):
        return table
    if not (table.in_person or (table.scores and t.is_organiser(caller))):
        return _refused(Reason.FORBIDDEN, "plays_online", table=table.number)
    scores = _scores(t, table, command.points)
    if isinstance(scores, Refused):
        return scores
    changed = [
        new
        for old, new in zip(t.result(table), scores, strict=False)
        if (old.points, old.no_show) != (new.points, new.no_show)
    ]
    if changed and command.ask_first:
        return _refused(Reason.ASK_FIRST, "has_result", table=table.number)
    events: list[e.TournamentEvent] = []
    if table.scores is None:
        events.append(e.TableFinished(table.round, table.number, scores))
    for score in changed:
        events += correction(t, table, score, command.reason)
    if not table.in_person:
        return events
    if events:
        # Whoever types can slip too, so points that are unlikely need a second look.
        return [*events, e.ResultChecked(table.round, table.number, doubt(scores, table.rules))]
    is_settled = status(t, table) not in _FLAGGED
    return [] if is_settled else [e.ResultChecked(table.round, table.number)]


def no_result(table: SeatedTable) -> e.TableFinished:
    """Its points can still be entered later, as a correction."""
    scores = tuple(Score(id, idle=True) for id in table.entrants)
    return e.TableFinished(table.round, table.number, scores)


def status(t: Tournament, table: SeatedTable) -> str:
    round, versions = t.rounds[table.round - 1], {x.scores for x in table.reports.values()}
    if table.scores is None:
        is_last = round.playing == 1 and len(round.tables) > 1
        none = "missing" if round.time_called or (is_last and not round.ends_at) else "awaited"
        return "disputed" if len(versions) > 1 else "reported" if versions else none
    if table.scores[0].idle and not table.checked:
        return "missing"
    if versions and versions != {tuple(replace(x, idle=False) for x in t.result(table))}:
        return "disputed"
    return "unlikely" if table.doubt else "entered" if table.checked else "confirmed"


def reports(t: Tournament, table: SeatedTable, key: Key | None) -> tuple[Report, ...]:
    return tuple(
        Report(
            t.entrants[id].name,
            tuple(None if score.no_show else score.points for score in said.scores),
            doubt(said.scores, table.rules),
            yours=key is not None and key in (said.key, t.entrants[id].key),
        )
        for id, said in table.reports.items()
    )


def flags(t: Tournament) -> Iterator[Flag]:
    """The latest round's come first."""
    for round in reversed(t.rounds):
        for table in round.tables if round.boxes else ():
            if table.in_person and (why := status(t, table)) in _FLAGGED:
                yield Flag(round.number, table.number, why)


def _table(t: Tournament, round: int, number: int) -> SeatedTable | Refused:
    seated = t.round(round)
    table = seated.table(number) if seated and not seated.taking_back else None
    return table or _refused(Reason.WRONG_ROUND, "no_such_table", round=round, table=number)


def _scores(
    t: Tournament, table: SeatedTable, points: c.TablePoints
) -> tuple[Score, ...] | Refused:
    """In seat order."""
    given: dict[str, Score] = {}
    for name, figure in points.items():
        entrant = t.named(name)
        if entrant is None or entrant.id not in table.entrants:
            shown = name[: limits.NAME_CHARACTERS]
            return _refused(Reason.NO_SUCH_PLAYER, "not_at_table", name=shown, table=table.number)
        if entrant.id in given:
            return _refused(Reason.MALFORMED, "named_twice", name=entrant.name)
        if not 0 <= (figure or 0) <= MOST_POINTS:
            return _refused(Reason.MALFORMED, "points_range", most=MOST_POINTS)
        given[entrant.id] = Score(entrant.id, figure or 0, no_show=figure is None)
    for id in table.entrants:
        if id not in given:
            return _refused(Reason.MALFORMED, "points_missing", name=t.entrants[id].name)
    return tuple(given[id] for id in table.entrants)


def _refused(code: Reason, detail: str, **values: int | str) -> Refused:
    return refuse(code, _MESSAGES[detail].format(**values), detail, **values)

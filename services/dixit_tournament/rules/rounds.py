"""Which round comes next, when, and who sits where in it."""

from collections import Counter
from datetime import datetime, timedelta

from msgspec.structs import replace

from dixit_rules.presets import PRESETS
from dixit_schemas import tournament_events as e
from dixit_schemas.tournament_results import EntrantId, Score, Stage
from dixit_schemas.tournament_setup import MOST_ENTRANTS, Needs, Setup
from dixit_tournament.rules.formats import table_rules, table_sizes
from dixit_tournament.rules.placement import Scheme
from dixit_tournament.rules.results import Bye, Results, TableResult
from dixit_tournament.rules.room import seat
from dixit_tournament.rules.standings import compute_standings
from dixit_tournament.rules.state import Entrant, SeatedRound, Tournament


def closing_stages(setup: Setup, field: int) -> list[Stage]:
    """A field too small for two tables goes straight to the final."""
    if setup.finish == "semifinals" and field >= 2 * PRESETS[setup.preset].min_players:
        return ["semifinal", "final"]
    return [] if setup.finish == "none" else ["final"]


def stages_to_come(t: Tournament) -> list[Stage]:
    last = t.rounds[-1].stage if t.rounds else "qualifying"
    if t.end_called or t.ended_at or last == "final":
        return []
    if last == "semifinal":
        return ["final"]
    stages: list[Stage] = ["qualifying"] * (t.setup.rounds - len(t.rounds))
    return stages + closing_stages(t.setup, t.present if t.rounds else t.staying)


def smallest_table(t: Tournament) -> int:
    return PRESETS[t.setup.preset].min_players


def obstacle(t: Tournament) -> str | None:
    smallest = smallest_table(t)
    if t.present >= smallest:
        return None
    who = "checked in" if t.setup.check_in else "entered"
    return f"A table needs {smallest} entrants, and the number {who} is {t.present}."


def set_time(t: Tournament) -> datetime | None:
    """The next round's, unless the round before ran past it."""
    starts, finished = t.setup.starts, t.rounds[-1].finished_at if t.rounds else None
    time = starts[len(t.rounds)] if len(t.rounds) < len(starts) else None
    return time if time and not (finished and finished > time) else None


def next_round_at(t: Tournament) -> datetime | None:
    if t.playing or t.paused_at or t.by_hand or not stages_to_come(t) or obstacle(t):
        return None
    finished = t.rounds[-1].finished_at if t.rounds else None
    by_itself = t.setup.auto_start or any(t.setup.starts[len(t.rounds) :][:1])
    after_break = finished + timedelta(seconds=t.setup.break_seconds) if finished else None
    return set_time(t) or (after_break if by_itself else None)


def wake_at(t: Tournament) -> datetime | None:
    if round := t.playing:
        return None if t.paused_at or round.time_called else round.ends_at
    return next_round_at(t)


def _is_over(t: Tournament) -> bool:
    return not (t.ended_at or t.playing or stages_to_come(t))


def moves_on(t: Tournament, now: datetime) -> bool:
    """Whether a round is to begin, its time to be called, or the tournament to end."""
    return _is_over(t) or ((time := wake_at(t)) is not None and time <= now)


def has_no_game(round: SeatedRound) -> bool:
    return all(table.in_person or table.scores is not None for table in round.tables)


def _to_admit(t: Tournament) -> list[EntrantId]:
    if not t.waiting or "qualifying" not in stages_to_come(t):
        return []
    return t.waiting[: max(0, (t.setup.cap or MOST_ENTRANTS) - t.staying)]


def is_due(t: Tournament, now: datetime) -> bool:
    """Whether `due` has any events. Unlike that, it is always quick."""
    if t.rounds and t.rounds[-1].taking_back:
        return has_no_game(t.rounds[-1])
    return bool(_to_admit(t)) or moves_on(t, now)


def due(t: Tournament, now: datetime) -> list[e.TournamentEvent]:
    if not is_due(t, now):
        return []
    if t.rounds and t.rounds[-1].taking_back:
        return [e.RoundTakenBack(len(t.rounds))]
    if ids := _to_admit(t):
        return [e.EntrantAdmitted(id) for id in ids]
    if _is_over(t):
        return [e.TournamentEnded()]
    # Nobody starts a first round that has a set time, so all of those share one rate.
    starter = t.rounds[-1].starter if t.rounds else "set times"
    return [e.TimeCalled() if t.playing else seat_next(t, starter)]


def results_of(t: Tournament) -> Results:
    """Someone who left before they were ever seated, and was never ruled on, is not in them."""
    ruled = {entrant.id for entrant, _ in t.rulings}
    return Results(
        tuple(id for id, x in t.entrants.items() if x.has_played or not x.gone or id in ruled),
        tuple(
            TableResult(
                round.number,
                table.number,
                table.scores or tuple(map(Score, table.entrants)),
                round.stage,
                finished=table.scores is not None,
            )
            for round in t.rounds
            for table in round.tables
        ),
        tuple(Bye(round.number, id) for round in t.rounds for id in round.seating.byes),
        tuple(t.penalties),
        tuple(t.corrections.values()),
        len(stages_to_come(t)),
        frozenset(id for id, entrant in t.entrants.items() if entrant.disqualified),
    )


def scheme_of(t: Tournament) -> Scheme:
    return Scheme(t.setup.placement, t.setup.bye, t.version)


def seat_next(t: Tournament, starter: str | None) -> e.RoundSeated:
    """As drawn, if that still holds. Otherwise it may take seconds."""
    if (draw := t.draw) and not t.draw_is_stale:
        seating, in_person = draw.seating, tuple(sorted(draw.in_person))
        drawn = e.RoundDrawn(draw.number, draw.stage, seating.tables, seating.byes, in_person)
    else:
        drawn = draw_next(t)
    rules = {n: table_rules(t.setup, n, t.deck.size) for n in set(map(len, drawn.tables))}
    where = drawn.round, drawn.stage, drawn.tables, drawn.byes
    return e.RoundSeated(*where, rules, t.setup.round_seconds, starter, drawn.in_person)


def draw_next(t: Tournament, afresh: bool = False) -> e.RoundDrawn:
    """May take seconds. It seats by name, as `tournament plan` does, so that the two agree."""
    stage = stages_to_come(t)[0]
    # A newcomer may have the name under which someone else was first drawn.
    first = {entrant.drawn_as: id for id, entrant in reversed(t.entrants.items())}
    names = {
        id: x.drawn_as if first[x.drawn_as] == id else f"{x.drawn_as}\n{id}"
        for id, x in t.entrants.items()
    }
    field = {names[id]: needs_of(t, t.entrants[id]) for id in _field(t, stage)}
    past = [round.seating.renamed(names) for round in t.rounds]
    online = (x for round in t.rounds for x in round.tables if not x.in_person)
    played_online = Counter(names[id] for table in online for id in table.entrants)
    seeds = [names[id] for id in t.seeds if id in names]
    sizes = table_sizes(t.setup, t.deck.size)
    keeps = t.draw and t.draw.stage == stage and not afresh
    drawn = t.draw.seating.renamed(names) if t.draw and keeps else None
    seating, in_person = seat(t.setup, sizes, stage, field, past, played_online, seeds, drawn)
    seating = seating.renamed({name: id for id, name in names.items()})
    return e.RoundDrawn(len(t.rounds) + 1, stage, seating.tables, seating.byes, in_person)


def needs_of(t: Tournament, entrant: Entrant) -> Needs:
    """With the setup's default filled in."""
    return replace(entrant.needs, in_person=t.is_in_room(entrant))


def _field(t: Tournament, stage: Stage) -> list[EntrantId]:
    """Those who may be seated, best first where the order matters."""
    if stage == "qualifying" and t.setup.format == "mixer":
        return [id for id, entrant in t.entrants.items() if t.is_present(entrant)]
    standings = compute_standings(results_of(t), scheme_of(t), seed=t.seed)
    rows = [row for row in standings.rows if t.is_present(t.entrants[row.entrant])]
    qualified = [row.entrant for row in rows if any(x.place and not x.no_show for x in row.games)]
    if stage == "qualifying" or not qualified:
        return [row.entrant for row in rows]
    # Someone who has never played goes on only to make up a table.
    needed = PRESETS[t.setup.preset].min_players * (2 if stage == "semifinal" else 1)
    return qualified if len(qualified) >= needed else [row.entrant for row in rows[:needed]]

"""Which round comes next, when, and who sits where in it."""

from datetime import datetime, timedelta

from dixit_rules.presets import PRESETS
from dixit_schemas import tournament_events as e
from dixit_schemas.tournament_results import EntrantId, Score, Stage
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.rules.formats import table_rules, table_sizes
from dixit_tournament.rules.placement import Scheme
from dixit_tournament.rules.results import Bye, Results, TableResult
from dixit_tournament.rules.standings import compute_standings
from dixit_tournament.rules.state import Tournament
from dixit_tournament.seating import seat_final, seat_mixer, seat_semifinals, seat_swiss
from dixit_tournament.seating.tables import Round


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


def next_round_at(t: Tournament) -> datetime | None:
    finished = t.rounds[-1].finished_at if t.rounds else None
    if finished and t.setup.auto_start and not t.paused_at and stages_to_come(t):
        return None if obstacle(t) else finished + timedelta(seconds=t.setup.break_seconds)
    return None


def wake_at(t: Tournament) -> datetime | None:
    if round := t.playing:
        return None if t.paused_at or round.time_called else round.ends_at
    return next_round_at(t)


def _is_over(t: Tournament) -> bool:
    return not (t.ended_at or t.playing or stages_to_come(t))


def is_due(t: Tournament, now: datetime) -> bool:
    """Whether `due` has any events. Unlike that, it is always quick."""
    return _is_over(t) or ((time := wake_at(t)) is not None and time <= now)


def due(t: Tournament, now: datetime) -> list[e.TournamentEvent]:
    if not is_due(t, now):
        return []
    if _is_over(t):
        return [e.TournamentEnded()]
    return [e.TimeCalled() if t.playing else seat_next(t, t.rounds[-1].starter)]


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
    """May take seconds. It seats by name, as `tournament plan` does, so that the two agree."""
    setup, stage = t.setup, stages_to_come(t)[0]
    # A newcomer may have the name under which someone else was first drawn.
    first = {entrant.drawn_as: id for id, entrant in reversed(t.entrants.items())}
    names = {
        id: x.drawn_as if first[x.drawn_as] == id else f"{x.drawn_as}\n{id}"
        for id, x in t.entrants.items()
    }
    field = [names[id] for id in _field(t, stage)]
    past = [round.seating.renamed(names) for round in t.rounds]
    seating = seat(setup, t.deck.size, stage, field, past)
    seating = seating.renamed({name: id for id, name in names.items()})
    rules = {n: table_rules(setup, n, t.deck.size) for n in set(map(len, seating.tables))}
    return e.RoundSeated(
        len(t.rounds) + 1, stage, seating.tables, seating.byes, rules, setup.round_seconds, starter
    )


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


def seat(setup: Setup, cards: int, stage: Stage, ranked: list[str], past: list[Round]) -> Round:
    sizes, seed = table_sizes(setup, cards), setup.seed or ""
    match stage:
        case "final":
            return seat_final(ranked, sizes)
        case "semifinal":
            return seat_semifinals(ranked, sizes)
        case _ if setup.format == "swiss":
            return seat_swiss(ranked, past, sizes, seed=seed)
        case _:
            return seat_mixer(ranked, past, sizes, rounds=setup.rounds, seed=seed)

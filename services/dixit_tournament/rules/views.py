"""What one caller is told, built up field by field."""

import hashlib
from datetime import datetime
from itertools import islice

from msgspec.structs import replace

from dixit_schemas.ids import Key
from dixit_schemas.limits import SHORTEST_TOKEN
from dixit_schemas.replies import Refused
from dixit_schemas.subjects import OPERATOR
from dixit_schemas.tournament_results import Score, Standing
from dixit_schemas.tournament_setup import MOST_ANNOUNCEMENTS
from dixit_schemas.tournament_views import (
    Claim,
    Draw,
    EntrantView,
    Helper,
    SeatView,
    TableView,
    TournamentView,
)
from dixit_tournament.rules import admission, boxes, draws, entry
from dixit_tournament.rules.formats import table_rules
from dixit_tournament.rules.placement import place_table
from dixit_tournament.rules.results import TableResult
from dixit_tournament.rules.rounds import (
    next_round_at,
    obstacle,
    scheme_of,
    smallest_table,
    stages_to_come,
)
from dixit_tournament.rules.scoresheet import Scoresheet
from dixit_tournament.rules.state import Caller, DrawnRound, Entrant, SeatedTable, Tournament

_RULINGS = 50
_NOTES = 50


def view_for(
    t: Tournament,
    caller: Caller,
    now: datetime,
    standing: Standing | None,
    champion: Standing | None,
) -> TournamentView:
    you, organiser = t.by_key.get(caller.key or ""), t.is_organiser(caller)
    last, playing, to_come = t.rounds[-1] if t.rounds else None, t.playing, stages_to_come(t)
    rulings = [(entrant, ruling) for entrant, ruling in t.rulings if organiser or entrant is you]
    role, draw = t.role_of(caller), t.draw
    # The seed tells who will sit where. The operator can read it from the log in any case.
    shows_seed = t.ended_at or caller.adapter == OPERATOR
    return TournamentView(
        tournament=t.id,
        number=t.number,
        bulletin=t.bulletin,
        time=now,
        name=t.name,
        setup=t.setup if shows_seed else replace(t.setup, seed=None),
        deck=t.deck.name,
        phase=phase_of(t),
        paused_at=t.paused_at,
        round=len(t.rounds),
        rounds=len(t.rounds) + len(to_come),
        stage=last.stage if last else None,
        next_stage=to_come[0] if to_come else None,
        entrants=t.staying,
        present=t.present,
        signing_up=t.setup.sign_up and entry.is_open(t),
        tables=len(last.tables) if last else 0,
        tables_playing=playing.playing if playing else 0,
        round_ends_at=playing.ends_at if playing else None,
        time_called=bool(playing and playing.time_called),
        next_round_at=next_round_at(t),
        obstacle=obstacle(t) if to_come else None,
        smallest_table=smallest_table(t),
        announcements=tuple(t.announcements[-MOST_ANNOUNCEMENTS:]),
        champion=champion.name if champion else None,
        champion_by=champion.ahead_by if champion else None,
        seed_hash=_hash(t.seed),
        draw=Draw(draw.number, draw.stage, len(draw.seating.tables), t.draw_is_stale)
        if draw
        else None,
        boxes=len(draw.in_person) if draw else last.boxes if last else 0,
        full=admission.is_full(t),
        waiting=len(t.waiting),
        pending=t.pending,
        organiser=organiser,
        you=entrant_view(t, you, standing) if you else None,
        rulings=tuple(replace(ruling, name=x.name) for x, ruling in rulings[-_RULINGS:]),
        claim=_claim(t, caller),
        role=role,
        helpers=tuple(Helper(x.name, x.role) for x in t.helpers.values()) if organiser else (),
        flags=tuple(islice(boxes.flags(t), _NOTES)) if role else (),
        unmet=tuple(islice(draws.unmet(t), _NOTES)) if organiser else (),
        in_room=sum(t.is_present(x) and t.is_in_room(x) for x in t.entrants.values())
        if organiser
        else 0,
    )


def _hash(seed: str) -> str | None:
    return hashlib.sha256(seed.encode()).hexdigest() if len(seed) >= SHORTEST_TOKEN else None


def _claim(t: Tournament, caller: Caller) -> Claim | None:
    if (entrant := t.by_link.get(caller.key or "")) is None:
        return None
    claimed = "latest" if caller.key == entrant.key else "earlier"
    token = "link" if caller.key == entrant.link else claimed
    return Claim(entrant.name, token, tuple(time for _, time in entrant.claims))


def phase_of(t: Tournament) -> str:
    if t.ended_at:
        return "ended"
    return "playing" if t.playing else "break" if t.rounds else "entry"


def entrant_view(t: Tournament, entrant: Entrant, standing: Standing | None) -> EntrantView:
    round = t.playing
    table = round.table_of.get(entrant.id) if round else None
    if entrant.gone or (table and table.scores is not None):
        table = None
    drawn = t.draw.table_of.get(entrant.id) if t.draw and not entrant.gone else None
    seated = round or t.draw
    return EntrantView(
        name=entrant.name,
        status=entrant.gone or ("present" if t.is_present(entrant) else "expected"),
        bot=entrant.key is None,
        table=table.number if table else None,
        game=table.game if table else None,
        bye=bool(seated and entrant.id in seated.seating.byes),
        standing=standing,
        disqualified=entrant.disqualified,
        claims=len(entrant.claims),
        place=t.waiting.index(entrant.id) + 1 if entrant.gone == "waiting" else None,
        drawn=drawn,
        at_box=table.in_person if table else bool(t.draw and drawn in t.draw.in_person),
        needs=entrant.needs,
    )


def named(t: Tournament, row: Standing) -> Standing:
    entrant = t.entrants[row.entrant]
    out = "disqualified" if entrant.disqualified else entrant.gone
    return replace(row, name=entrant.name, out=out)


def table_view(
    t: Tournament,
    table: SeatedTable,
    sheet: Scoresheet | None,
    trouble: Refused | None,
    key: Key | None = None,
) -> TableView:
    message = trouble.message if trouble else None
    view = sheet.view if sheet and table.scores is None else None
    scores = t.result(table) or (sheet or Scoresheet()).scores(table.entrants)
    away = {player.id for player in view.players if player.away} if view else set()
    out = {id for id in table.entrants if t.entrants[id].disqualified}
    result = TableResult(table.round, table.number, tuple(scores), t.rounds[table.round - 1].stage)
    placings = place_table(result, scheme_of(t), out) if table.scores else []
    places = {placing.score.entrant: placing.place or None for placing in placings}

    def seat(number: int, score: Score) -> SeatView:
        player, id = f"p{number}", score.entrant
        return SeatView(
            player=player,
            name=t.entrants[id].name,
            points=score.points,
            stand_in_points=score.stand_in_points,
            no_show=score.no_show,
            away=player in away,
            awaited=bool(view and player in view.awaited),
            place=places.get(id),
            corrected=(table.round, id) in t.corrections,
            disqualified=id in out,
        )

    seats = tuple(seat(number, score) for number, score in enumerate(scores, 1))
    if table.in_person:
        return TableView(
            table=table.number,
            game=None,
            state="finished" if table.scores else "paused" if t.paused_at else "playing",
            seats=seats,
            turns=table.rules.turns_each and table.rules.turns_each * len(seats),
            last_turn=t.rounds[table.round - 1].time_called,
            in_person=True,
            result=boxes.status(t, table),
            doubt=table.doubt,
            reports=boxes.reports(t, table, key),
        )
    if sheet is None or view is None:
        state = "finished" if table.scores else "playing" if table.game else "opening"
        return TableView(
            table=table.number,
            game=table.game,
            state=state,
            seats=seats,
            trouble=message,
            refusal=trouble,
        )
    return TableView(
        table=table.number,
        game=view.game,
        state="paused" if view.paused else "playing",
        seats=seats,
        turn=view.round,
        turns_done=sheet.turns,
        turns=view.rules.turns_each and view.rules.turns_each * len(seats),
        phase=view.phase,
        since=sheet.since,
        deadline=view.deadline,
        last_turn=view.last_round_called,
        trouble=message,
        refusal=trouble,
    )


def drawn_table(t: Tournament, draw: DrawnRound, number: int) -> TableView:
    ids = draw.seating.tables[number - 1]
    turns_each = table_rules(t.setup, len(ids), t.deck.size).turns_each
    return TableView(
        table=number,
        game=None,
        state="drawn",
        seats=tuple(SeatView(f"p{n}", t.entrants[id].name) for n, id in enumerate(ids, 1)),
        turns=turns_each and turns_each * len(ids),
        in_person=number in draw.in_person,
    )


def slowness(
    table: SeatedTable, sheet: Scoresheet | None, trouble: Refused | None
) -> tuple[float, ...]:
    """Sorts tables in trouble first, then by turns left, then by the longest wait."""
    if table.scores is not None:
        return 2, table.number
    if trouble or sheet is None or sheet.since is None:
        return 0 if trouble else 1, 0, 0, table.number
    turns_left = (table.rules.turns_each or 0) * len(table.entrants) - sheet.turns
    return 1, -turns_left, sheet.since.timestamp(), table.number

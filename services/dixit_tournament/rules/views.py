"""What one caller is told, built up field by field."""

from datetime import datetime, timedelta

from dixit_schemas.tournament_results import Score, Standing
from dixit_schemas.tournament_views import EntrantView, SeatView, TableView, TournamentView
from dixit_tournament.rules import entry
from dixit_tournament.rules.rounds import next_round_at, obstacle, stages_to_come
from dixit_tournament.rules.scoresheet import Scoresheet
from dixit_tournament.rules.state import Caller, Entrant, SeatedTable, Tournament

_ANNOUNCEMENTS = 5
# A new round takes down the announcements that were made longer before it than this.
_STILL_NEWS = timedelta(minutes=10)
_RULINGS = 50


def view_for(
    t: Tournament, caller: Caller, now: datetime, standing: Standing | None, champion: str | None
) -> TournamentView:
    you, organiser = t.by_key.get(caller.key or ""), t.is_organiser(caller)
    last, playing, to_come = t.rounds[-1] if t.rounds else None, t.playing, stages_to_come(t)
    rulings = t.rulings if organiser else [r for r in t.rulings if you and r.name == you.name]
    return TournamentView(
        tournament=t.id,
        number=t.number,
        bulletin=t.bulletin,
        time=now,
        name=t.name,
        setup=t.setup,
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
        announcements=tuple(
            said
            for said in t.announcements[-_ANNOUNCEMENTS:]
            if last is None or said.time >= last.began - _STILL_NEWS
        ),
        champion=champion,
        organiser=organiser,
        you=entrant_view(t, you, standing) if you else None,
        rulings=tuple(rulings[-_RULINGS:]),
    )


def phase_of(t: Tournament) -> str:
    if t.ended_at:
        return "ended"
    return "playing" if t.playing else "break" if t.rounds else "entry"


def entrant_view(t: Tournament, entrant: Entrant, standing: Standing | None) -> EntrantView:
    round = t.playing
    table = round.table_of.get(entrant.id) if round else None
    if entrant.gone or (table and table.scores is not None):
        table = None
    return EntrantView(
        name=entrant.name,
        status=entrant.gone or ("present" if t.is_present(entrant) else "expected"),
        bot=entrant.key is None,
        table=table.number if table else None,
        game=table.game if table else None,
        bye=bool(round and entrant.id in round.seating.byes),
        standing=standing,
    )


def table_view(
    t: Tournament, table: SeatedTable, sheet: Scoresheet | None, trouble: str | None
) -> TableView:
    view = sheet.view if sheet and table.scores is None else None
    scores = table.scores or (sheet or Scoresheet()).scores(table.entrants)
    away = {player.id for player in view.players if player.away} if view else set()

    def seat(place: int, score: Score) -> SeatView:
        player, name = f"p{place}", t.entrants[score.entrant].name
        awaited = bool(view and player in view.awaited)
        points = score.points, score.stand_in_points
        return SeatView(player, name, *points, score.no_show, player in away, awaited)

    seats = tuple(seat(place, score) for place, score in enumerate(scores, 1))
    if sheet is None or view is None:
        state = "finished" if table.scores else "playing" if table.game else "opening"
        return TableView(
            table=table.number, game=table.game, state=state, seats=seats, trouble=trouble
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
        trouble=trouble,
    )


def slowness(
    table: SeatedTable, sheet: Scoresheet | None, trouble: str | None
) -> tuple[float, ...]:
    """Sorts tables in trouble first, then by turns left, then by the longest wait."""
    if table.scores is not None:
        return 2, table.number
    if trouble or sheet is None or sheet.since is None:
        return 0 if trouble else 1, 0, 0, table.number
    turns_left = (table.rules.turns_each or 0) * len(table.entrants) - sheet.turns
    return 1, -turns_left, sheet.since.timestamp(), table.number

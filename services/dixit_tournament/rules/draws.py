"""Drawing a round, changing the draw, starting the round, and taking that back."""

from collections.abc import Iterator, Sequence

from dixit_schemas import limits
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.tournament_setup import Needs
from dixit_schemas.tournament_views import Unmet
from dixit_tournament.rules import rounds
from dixit_tournament.rules.state import Decision, DrawnRound, Entrant, Tournament
from dixit_tournament.seating.needs import unmet_in
from dixit_tournament.seating.tables import Round

_NO_NEEDS = Needs()
_MESSAGES = {
    "draw_is_stale": "The entrants or results have changed since the draw. Seat the round again.",
    "round_in_play": "Round {round} is still being played.",
    "no_draw": "The next round has not been drawn. Seat it first.",
    "not_in_draw": "{name} is not in the draw.",
    "not_in_room": "{name} is not in the room, and cannot play with a box.",
    "no_drawn_table": "The draw has no table {table}.",
    "not_latest_round": "Only the latest round can be taken back.",
    "taking_back": "Round {round} is being taken back. Try again in a moment.",
    "has_results": "Round {round} has results, which would be lost.",
    "too_late_to_seed": "Round 1 has been seated already.",
}


def decide(
    t: Tournament,
    command: c.DrawRound | c.SwapSeats | c.ChangeTable | c.StartRound,
    starter: str | None,
) -> Decision:
    if refused := _not_now(t, command.round):
        return refused
    if isinstance(command, c.StartRound) and t.paused_at:
        return Refused(Reason.PAUSED, "The tournament is paused. Resume it first.")
    if why := rounds.obstacle(t):
        return refuse(
            Reason.TOO_FEW_PLAYERS, why, least=rounds.smallest_table(t), present=t.present
        )
    if isinstance(command, c.DrawRound):
        holds = t.draw and not t.draw_is_stale and not command.afresh
        return [] if holds else [rounds.draw_next(t, command.afresh)]
    # People may be sitting where the draw put them, so it is never replaced unasked.
    if t.draw_is_stale:
        return _refused(Reason.WRONG_PHASE, "draw_is_stale")
    if isinstance(command, c.StartRound):
        return [rounds.seat_next(t, starter)]
    if t.draw is None:
        return _refused(Reason.WRONG_PHASE, "no_draw")
    if isinstance(command, c.SwapSeats):
        return _swap(t, t.draw, command)
    return _change_table(t, t.draw, command)


def _not_now(t: Tournament, number: int | None) -> Refused | None:
    if t.rounds and t.rounds[-1].taking_back:
        return _refused(Reason.WRONG_PHASE, "taking_back", round=len(t.rounds))
    if number not in (None, len(t.rounds) + 1):
        return Refused(Reason.WRONG_ROUND, f"The next round is round {len(t.rounds) + 1}.")
    if round := t.playing:
        return _refused(Reason.WRONG_PHASE, "round_in_play", round=round.number)
    if not rounds.stages_to_come(t):
        return Refused(Reason.GAME_OVER, "Every round has been played.")
    return None


def _swap(t: Tournament, draw: DrawnRound, command: c.SwapSeats) -> Decision:
    pair: list[Entrant] = []
    for name in (command.one, command.other):
        entrant = t.named(name)
        if entrant is None or entrant.id not in draw.seating.field:
            shown = name[: limits.NAME_CHARACTERS]
            return _refused(Reason.NO_SUCH_PLAYER, "not_in_draw", name=shown)
        pair.append(entrant)
    one, other = pair
    for mover, leaver in ((one, other), (other, one)):
        to_box = draw.table_of.get(leaver.id) in draw.in_person
        if to_box and not t.is_in_room(mover) and draw.table_of.get(mover.id) not in draw.in_person:
            return _refused(Reason.FORBIDDEN, "not_in_room", name=mover.name)
    return [] if one is other else [e.SeatsSwapped(one.id, other.id)]


def _change_table(t: Tournament, draw: DrawnRound, command: c.ChangeTable) -> Decision:
    """The organiser can see who is at the table, unless it is a bot or was said to be away."""
    number, tables = command.table, draw.seating.tables
    if not 1 <= number <= len(tables):
        return _refused(Reason.WRONG_ROUND, "no_drawn_table", table=number)
    if command.in_person == (number in draw.in_person):
        return []
    for entrant in (t.entrants[id] for id in tables[number - 1] if command.in_person):
        if entrant.key is None or entrant.needs.in_person is False:
            return _refused(Reason.FORBIDDEN, "not_in_room", name=entrant.name)
    return [e.TableChanged(number, command.in_person)]


def take_back(t: Tournament, command: c.TakeBackRound) -> Decision:
    if not t.rounds or command.round != len(t.rounds):
        return _refused(Reason.WRONG_ROUND, "not_latest_round")
    round = t.rounds[-1]
    if round.taking_back:
        return []
    if not command.with_results and any(table.scores or table.reports for table in round.tables):
        return _refused(Reason.ASK_FIRST, "has_results", round=round.number)
    at_once = [e.RoundTakenBack(round.number)] if rounds.has_no_game(round) else []
    return [e.TakeBackCalled(), *at_once]


def seed(t: Tournament, names: Sequence[str]) -> Decision:
    if t.rounds:
        return _refused(Reason.ALREADY_STARTED, "too_late_to_seed")
    ids = {}
    for name in names:
        if (entrant := t.named(name)) is None:
            stranger = f"No entrant is called {name[: limits.NAME_CHARACTERS]!r}."
            return Refused(Reason.NO_SUCH_PLAYER, stranger)
        ids[entrant.id] = entrant
    return [] if tuple(ids) == t.seeds else [e.EntrantsSeeded(tuple(ids))]


def unmet(t: Tournament) -> Iterator[Unmet]:
    """In the draw, or else in the round that is being played."""
    if t.draw:
        seating, in_person = t.draw.seating, t.draw.in_person
    elif round := t.playing:
        seating, in_person = round.seating, {x.number for x in round.tables if x.in_person}
    else:
        return
    # In a field of thousands, most have no need to look at.
    tables = tuple(
        table
        if t.setup.in_person and number not in in_person
        else tuple(id for id in table if t.entrants[id].needs != _NO_NEEDS)
        for number, table in enumerate(seating.tables, 1)
    )
    seated = [t.entrants[id] for table in tables for id in table]
    needs = {x.id: rounds.needs_of(t, x) for x in seated}
    yield from unmet_in(Round(tables), in_person, needs, {x.id: x.name for x in seated})


def _refused(code: Reason, detail: str, **values: int | str) -> Refused:
    return refuse(code, _MESSAGES[detail].format(**values), detail, **values)

"""Whatever an organiser and the players do, in any order, the tournament stays whole."""

import random

import pytest

from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.ids import key_of
from dixit_schemas.replies import Refused
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_setup import Needs
from dixit_tournament.rules.state import Caller
from dixit_tournament.rules.views import drawn_table, entrant_view, table_view
from tests.tournament.events import ORGANISER, Event


def anything(event, chance, step):
    t = event.t
    one, other = chance.sample(list(t.entrants.values()), 2)
    own, round = (
        Caller("web", one.key),
        chance.randint(max(1, len(t.rounds) - 1), len(t.rounds) or 1),
    )
    table = t.round(round) and t.round(round).table_of.get(one.id)
    number, ids = (table.number, table.entrants) if table else (1, ())
    points = {t.entrants[id].name: chance.choice((None, 9, 20, 20, 20)) for id in ids}
    needs = Needs((chance.choice("ab"),), chance.choice((None, 1, 9)), chance.choice((None, False)))
    origin = c.Origin("192.0.2.1", limited=True)
    return chance.choice(
        [
            *[(c.EnterResult(round, number, points), ORGANISER)] * 8,
            *[(c.ReportResult(round, number, points), own)] * 3,
            *[(c.DrawRound(), ORGANISER), (c.StartRound(), ORGANISER)] * 3,
            (c.SignUp(f"S{step}"), Caller("web", key_of(str(step)), origin)),
            *((command, own) for command in (c.Withdraw(), c.CheckIn())),
            *(
                (command, ORGANISER)
                for command in (
                    c.Admit(one.name),
                    c.CheckIn(one.name),
                    c.ClearSignUps(one.name),
                    c.EditEntrant(one.name, needs=needs),
                    c.SwapSeats(one.name, other.name),
                    c.ChangeTable(number, in_person=step % 2 == 0),
                    c.TakeBackRound(len(t.rounds), with_results=step % 2 == 0),
                    c.DirectTable(round, number, game.AbandonGame()),
                    c.CorrectResult(one.name, round, 7, "Recount"),
                )
            ),
        ]
    )


def check(event):
    t, view = event.t, event.view(ORGANISER)
    statuses = [entrant_view(t, entrant, None).status for entrant in t.entrants.values()]
    assert (view.present, view.waiting, view.pending) == tuple(
        map(statuses.count, ("present", "waiting", "pending"))
    )
    for round in t.rounds:
        states = [table_view(t, table, None, None).state for table in round.tables]
        assert len(states) - states.count("finished") == round.playing
    if t.draw:
        tables = [drawn_table(t, t.draw, n + 1) for n in range(view.draw.tables)]
        names = [seat.name for table in tables for seat in table.seats]
        assert len(set(names)) == len(names)
        if not view.draw.stale:
            assert all(t.is_present(t.entrants[id]) for id in t.draw.seating.field)
            assert t.draw.stage != "qualifying" or len(t.draw.seating.field) == view.present
    counted = sum(len(table.scores or ()) for round in t.rounds for table in round.tables)
    assert sum(len(row.games) for row in event.standings.rows) == counted


@pytest.mark.parametrize("seed", range(3))
def test_any_evening_keeps_its_counts_its_draw_and_its_standings(seed):
    chance = random.Random(seed)
    held = {"sign_up": True, "cap": 17, "waiting_list": True, "approval": seed % 2 == 0}
    event = Event(16, in_person=True, rounds=2, finish="semifinals", **held)
    event.do(c.StartRound()), event.do(c.ChangeSetup(check_in=seed % 3 == 0))
    for step in range(150):
        command, caller = anything(event, chance, step)
        if not isinstance(event.refused(command, caller), Refused):
            event.do(command, caller)
        for table in event.t.playing.tables if event.t.playing and step % 3 == 0 else ():
            if not (table.in_person or table.scores):
                scores = tuple(Score(id, chance.randrange(30)) for id in table.entrants)
                event.commit([e.TableFinished(table.round, table.number, scores)])
        check(event)

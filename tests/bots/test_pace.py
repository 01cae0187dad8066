from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

from dixit_bots import settings
from dixit_bots.followed_game import Duty, FollowedGame
from dixit_bots.pace import delay
from dixit_bus.errors import SetupError
from dixit_schemas import commands as c
from tests.bots.tables import seat_bots
from tests.support.table import CHRIS, DAN, OWNER, RUBY, Table


def delays(view, now, pace=1):
    return [delay(view, now, Random(seed), pace) for seed in range(50)]


def duties(table):
    followed = FollowedGame(table.public[0])
    followed.hear(table.public)
    return followed.duties()


def test_bots_alone_move_at_once(words):
    table = seat_bots(words, 4)
    assert set(delays(table.view(), table.now)) == {0}


def test_among_people_a_bot_thinks_and_leaves_time_to_look_at_the_reveal():
    table = Table()
    assert all(2 <= seconds <= 4 for seconds in delays(table.view(), table.now))
    table.play_round()
    assert all(10 <= seconds <= 12 for seconds in delays(table.view(), table.now))
    assert set(delays(table.view(), table.now, pace=0)) == {0}


@pytest.mark.parametrize("seconds", [1, 2, 5, 30])
def test_even_the_slowest_pace_stays_well_inside_every_deadline(seconds):
    table = Table(clue_seconds=seconds, submit_seconds=seconds, vote_seconds=seconds)
    views = []
    table.after_event = lambda event: views.append(table.view())
    table.play_round()
    views = [view for view in views if view.awaited and view.deadline]
    assert {view.phase for view in views} == {"clue", "submit", "vote"}
    for view in views:
        left = (view.deadline - table.now).total_seconds()
        assert max(delays(view, table.now, 100)) < left / 3
        assert max(delays(replace(view, deadline=None), table.now, 100)) < left / 3
        assert set(delays(view, view.deadline - timedelta(seconds=0.5))) == {0}


def test_a_bot_has_a_duty_only_for_an_awaited_seat_whose_person_is_away():
    table = Table()
    table.do(RUBY, c.LeaveGame())
    assert duties(table) == set()
    table.tell()
    assert duties(table) == {Duty(RUBY, 1, "submit", among_people=True)}
    table.do(OWNER, c.PauseGame())
    assert duties(table) == set()
    table.do(OWNER, c.ResumeGame())
    table.do(RUBY, c.ReturnToGame())
    table.do(CHRIS, c.LeaveGame())
    table.do(DAN, c.LeaveGame())
    assert {duty.seat for duty in duties(table)} == {CHRIS}


@pytest.mark.parametrize("given", ["fast", "-1", "nan", "inf"])
def test_a_pace_that_is_no_sensible_number_is_refused_by_name(monkeypatch, given):
    monkeypatch.setenv("DIXIT_BOT_PACE", given)
    with pytest.raises(SetupError, match="DIXIT_BOT_PACE"):
        settings.pace()


def test_in_odd_rounds_a_bot_lets_its_human_partner_play_first():
    table = Table(6, preset="team")
    table.do(OWNER, c.MarkAway("p6"))
    waits = []
    for _ in range(2):
        table.tell()
        waits.append(delay(table.view(), table.now, Random(1), seat="p6"))
        table.do(OWNER, c.EndWait())
        for voter in table.game.awaited:
            table.vote(voter, CHRIS)
        table.do(OWNER, c.MarkAway("p6"))
    assert waits[0] > 30 > 4 > waits[1]

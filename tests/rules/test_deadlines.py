from datetime import timedelta

from dixit_schemas import commands as c
from dixit_schemas import events as e
from tests.support.table import CHRIS, DAN, EVA, KEVIN, OWNER, RUBY, Table

TIMED = {"clue_seconds": 100, "submit_seconds": 50, "vote_seconds": 30}


def seconds_left(table):
    return (table.game.deadline - table.now).total_seconds()


def test_deadlines_are_off_unless_the_game_sets_them():
    table = Table()
    table.wait(10**8)
    assert (table.game.deadline, table.game.turn.storyteller) == (None, DAN)


def test_each_wait_has_its_own_time_and_there_is_time_to_look_at_the_reveal():
    table = Table(**TIMED)
    assert seconds_left(table) == 100
    table.tell()
    assert seconds_left(table) == 50
    table.miss_deadline()
    assert seconds_left(table) == 30
    table.miss_deadline()
    assert seconds_left(table) == 120
    table.miss_deadline()
    assert seconds_left(table) == 100


def test_a_late_storyteller_passes_the_turn_with_no_points():
    table = Table(**TIMED)
    table.wait(99)
    assert table.game.turn.storyteller == DAN
    table.wait(1)
    assert (table.game.round, table.game.turn.storyteller, seconds_left(table)) == (1, RUBY, 100)
    assert set(table.scores.values()) == {0}


def test_if_every_decoy_times_out_they_are_drawn_and_the_game_moves_on():
    table = Table(3, preset="modern", **TIMED)
    table.tell()
    table.submit(RUBY)
    table.miss_deadline()
    assert [drawn.player for drawn in table.all(e.CardDrawn)] == [RUBY, CHRIS, CHRIS]
    assert (table.game.phase, len(table.view().table)) == ("vote", 5)


def test_two_missed_deadlines_running_bring_a_bot_but_a_move_between_them_does_not():
    table = Table(**TIMED)
    table.tell()
    table.submit(RUBY)
    table.submit(CHRIS)
    table.miss_deadline()
    table.vote(CHRIS, DAN)
    table.vote(KEVIN, DAN)
    table.miss_deadline()
    assert {player.id: player.away for player in table.view().players if player.away} == {
        EVA: "absent"
    }


def test_a_table_where_nobody_answers_pauses_instead_of_running_on():
    table = Table(4, **TIMED)
    for _ in range(8):
        table.miss_deadline()
    assert (table.view().paused, table.view().deadline) == ("deserted", None)


def test_a_deadline_that_fell_in_an_outage_gets_a_grace_period_and_then_fires_once():
    table = Table(**TIMED)
    table.now = table.back_since = table.now + timedelta(hours=3)
    table.settle()
    assert (seconds_left(table), table.all(e.DeadlinePassed)) == (60, [])
    table.miss_deadline()
    assert table.all(e.DeadlinePassed) == [e.DeadlinePassed("clue", (DAN,))]


def test_a_pause_stops_the_clock_and_the_moves_and_resuming_gives_the_full_time():
    table = Table(**TIMED)
    table.wait(90)
    table.do(OWNER, c.PauseGame())
    table.wait(10**6)
    assert table.refusal(DAN, c.GiveClue(1, table.hand(DAN)[0], "x")) == "paused"
    table.do(OWNER, c.ResumeGame())
    assert (table.game.turn.storyteller, seconds_left(table)) == (DAN, 100)


def test_ending_a_wait_that_is_already_over_does_not_end_the_next():
    table = Table()
    table.lay_cards()
    assert table.refusal(OWNER, c.EndWait(1, "submit")) == "wrong_phase"
    table = Table(**TIMED)
    table.miss_deadline()
    assert table.refusal(OWNER, c.EndWait(1, "clue", DAN)) == "wrong_phase"


def test_a_lobby_that_never_starts_expires():
    table = Table(2, start=False)
    table.wait(14 * 24 * 3600)
    assert (table.game.ending, table.game.winners) == ("expired", ())
    assert table.refusal(OWNER, c.Rematch()) == "game_over"


def test_an_abandoned_game_has_no_winner_and_keeps_its_last_rounds_secrets():
    table = Table()
    table.lay_cards(explanation="never told")
    table.do(OWNER, c.AbandonGame())
    assert (table.game.ending, table.view().winners) == ("abandoned", ())
    assert "never told" not in repr([table.public, table.view()])

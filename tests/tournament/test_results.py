"""What counts as a result, and that every view of it agrees."""

import pytest

from dixit_schemas import tournament_commands as c
from tests.tournament.events import ORGANISER, Event

NO_SHOW = {"no_show": True, "stand_in_points": 20}
IDLE = {"idle": True}


def in_the_final(**setup):
    event = Event(4, rounds=1, **setup)
    event.play_round()
    event.do(c.StartRound())
    return event


def places(event):
    return {name: seat.place for name, seat in event.seats().items()}


def test_a_table_places_no_shows_last_as_the_standings_do():
    event = in_the_final()
    event.finish(P1=NO_SHOW, P2=NO_SHOW, P3=5, P4=2)
    assert places(event) == {"P3": 1, "P4": 2, "P1": 4, "P2": 4}
    assert list(event.rows) == ["P3", "P4", "P1", "P2"]


def test_a_correction_shows_at_the_table_and_says_when_it_makes_a_no_show():
    event = Event(4)
    event.do(c.StartRound())
    event.finish(P1=9, P2=6, P3=3)
    event.do(c.CorrectResult("P4", 1, 12, "Recount"))
    event.do(c.CorrectResult("P1", 1, 9, "Somebody else played", no_show=True))
    assert places(event) == {name: row.games[0].place for name, row in event.rows.items()}
    assert (event.seats()["P4"].points, event.seats()["P4"].corrected) == (12, True)
    assert [ruling.no_show for ruling in event.view(ORGANISER).rulings] == [False, True]


def test_a_final_in_which_nobody_scored_crowns_nobody_until_it_is_corrected():
    event = in_the_final()
    event.finish()
    assert (event.standings.final, event.standings.champion) == (True, None)
    assert set(places(event).values()) == {None}
    event.do(c.CorrectResult("P3", 2, 7, "Played on paper"))
    assert event.standings.champion == "e3"


def test_a_final_of_no_shows_crowns_nobody():
    event = in_the_final()
    event.finish(**dict.fromkeys(("P1", "P2", "P3", "P4"), NO_SHOW))
    assert event.standings.champion is None


def test_a_round_in_which_nobody_moved_ranks_nobody():
    event = Event(4, rounds=1, finish="none")
    event.do(c.StartRound())
    event.finish(**dict.fromkeys(("P1", "P2", "P3", "P4"), IDLE))
    rows = event.rows.values()
    assert {(row.rank, row.ranked, row.points, row.games[0].no_result) for row in rows} == {
        (4, False, 0, True)
    }


def test_a_table_stopped_before_any_score_is_a_bye_for_those_who_moved():
    event = Event(4)
    event.play_round()
    event.do(c.StartRound())
    event.finish(P2={"no_show": True})
    assert [row.points for row in event.rows.values()] == [200, 66.67, 66.67, 0]
    assert event.rows["P2"].games[1].placement_points == 0


def test_a_tournament_of_the_first_release_is_ranked_as_it_was():
    event = in_the_final(version=1)
    event.finish()
    assert (event.standings.champion, set(places(event).values())) == ("e1", {1})


@pytest.mark.parametrize("format", ["swiss", "mixer"])
def test_a_late_entrant_plays_before_they_have_a_bye(format):
    event = Event(6, rounds=2, format=format, table_size=5)
    event.play_round()
    event.do(c.AddEntrants((c.NewEntrant("Late"),)))
    event.do(c.StartRound())
    assert "Late" in event.seated[0]


def test_byes_alone_qualify_nobody():
    event = Event(7, rounds=1, format="swiss", table_size=6)
    event.play_round()
    (rested,) = event.rows.keys() - event.seated[0]
    assert (event.rows[rested].points, list(event.rows)[-1]) == (0, rested)
    event.do(c.Withdraw(event.seated[0][0]))
    event.do(c.StartRound())
    assert len(event.seated[0]) == 5 and rested not in event.seated[0]


def test_an_entrants_games_byes_and_penalty_add_up_to_their_points():
    event = Event(7, rounds=2, finish="none")
    event.play_round()
    event.play_round()
    event.do(c.Penalise("P1", 33.33, "Late"))
    assert event.rows["P1"].penalty == 33.33
    for row in event.rows.values():
        lines = [game.placement_points for game in row.games]
        lines += [row.bye_points for _ in row.bye_rounds]
        assert (len(lines), sum(lines) - row.penalty) == (2, pytest.approx(row.points))


def test_points_out_of_range_are_refused_in_plain_words():
    event = Event(4)
    event.play_round()
    assert "at most 10,000 points" in event.refused(c.Penalise("P1", 10_001, "Why")).message
    assert "from 0 to 10,000" in event.refused(c.CorrectResult("P1", 1, -1, "Why")).message


def test_a_disqualified_leader_is_not_crowned_until_reinstated():
    event = in_the_final()
    event.do(c.Disqualify("P1", "Signalling"))
    assert event.refusal(c.CheckIn("P1")) == "removed"
    event.finish(P1=9, P2=6, P3=3)
    assert (event.standings.champion, places(event)["P2"]) == ("e2", 1)
    last = list(event.rows.values())[-1]
    assert (last.name, last.out, last.ranked) == ("P1", "disqualified", False)
    event.do(c.Reinstate("P1", "On appeal"))
    assert (event.standings.champion, event.rows["P1"].out) == ("e1", "removed")


def test_the_standings_say_what_broke_a_tie_in_the_final():
    event = in_the_final()
    event.finish(P1=6, P2=6, P3=3)
    assert [row.ahead_by for row in event.rows.values()] == ["qualifying", None, None, None]
    level = Event(4, rounds=1)
    for _ in range(2):
        level.do(c.StartRound())
        level.finish(P1=6, P2=6, P3=3)
    assert level.standings.rows[0].ahead_by == "lot"

"""Tables that play with a box: their results, and taking a round back."""

import pytest

from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_events as e
from dixit_schemas.ids import key_of
from dixit_schemas.tournament_results import Score
from dixit_schemas.tournament_setup import Needs
from dixit_tournament.rules.boxes import MOST_REPORTS
from dixit_tournament.rules.links import slip_code
from dixit_tournament.rules.orders import must_stop, opening
from dixit_tournament.rules.state import Caller
from dixit_tournament.rules.views import table_view
from tests.tournament.events import HOST_SECRET, ORGANISER, STRANGER, Event

USUAL, OTHER = (24, 21, 19, 15), (24, 21, 19, 16)
TOKEN = "a-helpers-token-that-is-long"
HELPER = Caller("web", key_of(TOKEN))


def playing(entrants=8, **setup):
    event = Event(entrants, in_person=True, **setup)
    event.do(c.StartRound())
    return event


def points(event, figures, table=1):
    return dict(zip(event.seated[table - 1], figures, strict=True))


def report(event, seat, figures):
    command = c.ReportResult(len(event.t.rounds), 1, points(event, figures))
    return event.do(command, event.entrant(event.seated[0][seat]))


def enter(event, figures, table=1, by=ORGANISER, **more):
    command = c.EnterResult(len(event.t.rounds), table, points(event, figures, table), **more)
    return event.do(command, by)


def seen(event, table=1, round=-1):
    return table_view(event.t, event.t.rounds[round].tables[table - 1], None, None)


def flagged(event):
    return [(flag.round, flag.table, flag.why) for flag in event.view(ORGANISER).flags]


def test_points_count_once_a_second_player_gives_the_same():
    event = playing()
    report(event, 0, USUAL)
    assert report(event, 0, USUAL) == []
    assert (seen(event).state, seen(event).result) == ("playing", "reported")
    assert not any(row.games for row in event.rows.values())
    report(event, 2, USUAL)
    assert (seen(event).state, seen(event).result) == ("finished", "confirmed")
    assert [event.rows[name].games[0].place for name in event.seated[0]] == [1, 2, 3, 4]


def test_nobody_from_elsewhere_can_report():
    event = playing()
    command = c.ReportResult(1, 1, points(event, USUAL), "guess", event.seated[0][0])
    for caller in (STRANGER, Caller("web"), event.entrant(event.seated[1][0]), ORGANISER):
        assert event.refusal(command, caller) == "not_seated"


def test_a_dispute_is_not_outvoted_but_agreed_or_settled():
    event = playing()
    report(event, 0, USUAL), report(event, 1, OTHER), report(event, 2, USUAL)
    assert flagged(event) == [(1, 1, "disputed")]
    assert event.view().flags == ()
    report(event, 1, USUAL)
    assert (seen(event).result, flagged(event)) == ("confirmed", [(1, 2, "missing")])

    enter(event, USUAL, table=2)
    report(event, 3, OTHER)
    assert (seen(event).seats[3].points, flagged(event)) == (15, [(1, 1, "disputed")])
    enter(event, USUAL)
    assert (seen(event).result, flagged(event), event.t.rulings) == ("entered", [], [])


def test_a_slip_lets_two_phones_report_but_one_phone_cannot_be_two_players():
    event = playing()
    ann, bob, *_ = event.seated[0]
    one, two, three = (Caller("web", key_of(phone)) for phone in "123")

    def by_slip(name, figures=USUAL, table=1):
        code = slip_code(HOST_SECRET, event.t, 1, table)
        return c.ReportResult(1, 1, points(event, figures), code, name)

    assert event.refusal(by_slip(ann, table=2), one) == "not_seated"
    assert event.refusal(by_slip(ann), event.entrant(event.seated[1][0])) == "not_seated"
    event.do(by_slip(ann), one)
    assert event.refused(by_slip(bob), one).detail == "second_phone"
    assert event.refused(by_slip(ann, OTHER), three).detail == "other_phone"
    event.do(by_slip(bob), two)
    assert seen(event).result == "confirmed"
    assert [(act.role, act.by) for act in event.t.history[-2:]] == [("slip", ann), ("slip", bob)]


def test_a_table_cannot_fill_the_log_with_reports():
    event = playing()
    for number in range(MOST_REPORTS):
        report(event, 0, (number, 1, 2, 3))
    command = c.ReportResult(1, 1, points(event, USUAL))
    assert event.refused(command, event.entrant(event.seated[0][0])).detail == "many_reports"


def test_a_result_names_everyone_at_the_table_once():
    event = playing()
    whole, (first, *_), stranger = points(event, USUAL), *event.seated
    for given, detail in (
        (whole | {stranger[0]: 3}, "not_at_table"),
        (whole | {first.lower(): 3}, "named_twice"),
        (whole | {first: -1}, "points_range"),
        ({first: 3}, "points_missing"),
    ):
        assert event.refused(c.EnterResult(1, 1, given)).detail == detail
    for round, table in ((2, 1), (1, 3), (0, 0), (-1, -1)):
        assert event.refused(c.EnterResult(round, table, whole)).detail == "no_such_table"


@pytest.mark.parametrize(
    ("figures", "doubt"),
    [
        (USUAL, None),
        ((30, 21, None, 15), None),
        ((9, 4, 3, 0), None),
        ((0, 0, 0, 0), "nobody_scored"),
        ((20, 20, 20, 20), "all_equal"),
        ((2, 1, 4, 3), "places"),
        ((210, 21, 19, 15), "too_high"),
        ((52, 21, 19, 15), "far_apart"),
        ((24, 21, 19, 2), "far_apart"),
    ],
)
def test_an_unlikely_result_counts_and_stands_out_until_it_has_had_a_second_look(figures, doubt):
    event = playing(12)
    enter(event, figures)
    assert (seen(event).state, seen(event).doubt) == ("finished", doubt)
    assert flagged(event) == ([(1, 1, "unlikely")] if doubt else [])
    enter(event, figures)
    assert flagged(event) == []


def test_results_are_missing_once_time_is_up_or_the_tournament_is_ended():
    event = playing(round_seconds=1800)
    assert flagged(event) == []
    event.wait(1800)
    assert flagged(event) == [(1, 1, "missing"), (1, 2, "missing")]
    assert event.refusal(c.DirectTable(1, 1, game.PauseGame())) == "wrong_phase"
    event.do(c.EndTournament())
    assert (event.view().phase, len(flagged(event))) == ("ended", 2)
    enter(event, USUAL)
    assert flagged(event) == [(1, 2, "missing")]
    assert event.rows[event.seated[0][0]].points == 100


def test_a_correction_changes_the_standings_and_the_history_says_who_made_it():
    event = playing()
    event.do(c.AddHelper("Sam", "scorekeeper", TOKEN))
    enter(event, USUAL, by=HELPER)
    wrong = c.EnterResult(1, 1, points(event, (24, 21, 19, 25)), ask_first=True)
    assert event.refusal(wrong) == "ask_first"
    enter(event, (24, 21, 19, 25), reason="Misread")
    last = event.seated[0][3]
    assert (event.rows[last].rank, event.view(event.entrant(last)).rulings[0].points) == (1, 25)
    assert [(x.what, x.role, x.by, x.points) for x in event.t.history[-2:]] == [
        ("TableFinished", "scorekeeper", "Sam", USUAL),
        ("ResultCorrected", "organiser", None, (25,)),
    ]


def test_a_scorekeeper_can_enter_results_and_nothing_else():
    event = playing()
    event.do(c.AddHelper("Sam", "scorekeeper", TOKEN))
    view = event.view(HELPER)
    assert (view.role, view.organiser, view.helpers) == ("scorekeeper", False, ())
    for kind in c.TournamentCommand.__args__:
        if kind is not c.EnterResult:
            required = len(kind.__struct_fields__) - len(kind.__struct_defaults__)
            command = kind(*["P1"] * required)
            assert event.refusal(command, HELPER) in ("not_owner", "not_seated"), kind
    event.do(c.RemoveHelper("sam"))
    assert event.refusal(c.EnterResult(1, 1, points(event, USUAL)), HELPER) == "not_owner"


def test_a_co_organiser_runs_the_event_but_not_its_links():
    event = Event()
    event.do(c.AddHelper("Kim", "co-organiser", TOKEN))
    event.do(c.StartRound(), HELPER)
    assert (event.t.history[-1].by, event.view(HELPER).organiser) == ("Kim", True)
    other = TOKEN + "2"
    for command in (c.ReplaceOrganiser(other), c.AddHelper("Jo", "co-organiser", other)):
        assert event.refusal(command, HELPER) == "not_owner"
    assert event.refusal(c.AddHelper("Jo", "scorekeeper", event.token("P1"))) == "already_seated"
    event.do(c.AddHelper("kim", "scorekeeper", other))
    assert event.refusal(c.CallTime(), HELPER) == "not_owner"
    online = c.EnterResult(1, 1, points(event, USUAL))
    assert event.refused(online).detail == "plays_online"


def test_a_round_that_is_taken_back_leaves_no_trace_in_the_standings():
    event = Event(in_person=True, check_in=True, auto_start=True, break_seconds=0)
    for number in range(8):
        event.do(c.CheckIn(f"P{number + 1}"))
    event.do(c.StartRound())
    enter(event, USUAL), enter(event, USUAL, table=2)
    assert event.view().round == 2
    before = {name: (row.rank, row.points, row.games) for name, row in event.rows.items()}
    enter(event, (3, 9, None, 7)), enter(event, (4, 9, None, 7))
    assert event.view().present == 7
    assert event.refusal(c.TakeBackRound(1, with_results=True)) == "wrong_round"
    assert event.refusal(c.TakeBackRound(2)) == "ask_first"
    event.do(c.TakeBackRound(2, with_results=True))
    event.wait(3600)
    view = event.view(ORGANISER)
    assert (view.round, view.phase, view.present, view.rulings) == (1, "break", 8, ())
    assert {name: (x.rank, x.points, x.games) for name, x in event.rows.items()} == before
    assert (event.t.history[-1].what, event.t.history[-1].role) == ("TakeBackCalled", "organiser")
    event.do(c.StartRound(2))
    assert seen(event).result == "awaited"


def test_online_games_stop_before_their_round_is_taken_back_and_are_not_used_again():
    event = Event(in_person=True, rounds=1, finish="none")
    for number in range(4):
        event.do(c.EditEntrant(f"P{number + 1}", needs=Needs(in_person=False)))
    event.do(c.StartRound())
    online = event.t.playing.tables[1]
    first = opening(event.t, online)
    event.do(c.TakeBackRound(1))
    assert must_stop(event.t, online)
    assert event.refused(c.StartRound()).detail == "taking_back"
    assert event.refusal(c.EnterResult(1, 1, points(event, USUAL))) == "wrong_round"
    event.commit([e.TableFinished(1, 2, tuple(Score(id, 3) for id in online.entrants))])
    assert event.view().phase == "entry"
    event.do(c.StartRound())
    again = opening(event.t, event.t.playing.tables[1])
    assert (again.seats, again.id != first.id) == (first.seats, True)

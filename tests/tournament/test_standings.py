import csv
import json
from io import BytesIO, StringIO

import pytest
from msgspec.structs import replace
from openpyxl import load_workbook

from dixit_tournament.errors import TournamentError
from dixit_tournament.files.export import export_standings
from dixit_tournament.files.spreadsheet import write_table
from dixit_tournament.rules.placement import Scheme, placement_points
from dixit_tournament.rules.results import Bye, Correction, Penalty, Results, Score, TableResult
from dixit_tournament.rules.standings import compute_standings
from dixit_tournament.seating import seat_final
from dixit_tournament.seating.tables import TableSizes

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)"]


def table(round_=1, stage="qualifying", finished=True, **seats):
    scores = [s if isinstance(s, Score) else Score(e, s) for e, s in seats.items()]
    return TableResult(round_, 1, tuple(scores), stage, finished)


def after(*tables, scheme=None, **more):
    entrants = {score.entrant for t in tables for score in t.scores}
    results = Results(tuple(sorted(entrants)), tables, **more)
    return compute_standings(results, scheme or Scheme(), seed="1")


def order(standings):
    return "".join(row.entrant for row in standings.rows)


def points(standings):
    return {row.entrant: row.points for row in standings.rows}


@pytest.mark.parametrize("curve", ["linear", "top_heavy", "winner"])
def test_a_seat_is_worth_the_same_on_average_at_a_table_of_any_size(curve):
    for players in range(3, 13):
        assert sum(placement_points(players, curve)) == 50 * players


@pytest.mark.parametrize(
    ("curve", "expected"),
    [
        ("linear", [100, 62.5, 62.5, 25, 0]),
        ("top_heavy", [133.33, 54.17, 54.17, 8.33, 0]),
        ("winner", [250, 0, 0, 0, 0]),
    ],
)
def test_tied_entrants_average_the_points_of_their_places_and_share_a_rank(curve, expected):
    standings = after(table(a=30, b=20, c=20, d=10, e=5), scheme=Scheme(curve))
    assert [row.points for row in standings.rows] == expected
    assert [row.rank for row in standings.rows] == [1, 2, 2, 4, 5]


def test_share_breaks_a_tie_and_allows_for_the_size_of_the_table():
    standings = after(table(a=30, b=25, c=25, d=20), table(e=25, f=15, g=15, h=15, i=15, j=15))
    assert [(row.entrant, row.share) for row in standings.rows[:2]] == [("e", 150), ("a", 120)]


def test_stronger_opponents_break_a_tie_that_share_leaves():
    standings = after(
        table(a=4, b=3, c=2, d=1), table(e=4, f=3, g=2, h=1), table(2, f=4, g=3, b=2, c=1)
    )
    rows = {row.entrant: row for row in standings.rows}
    assert (rows["a"].opponents, rows["e"].opponents) == (22.22, 44.44)
    assert rows["e"].rank + 1 == rows["a"].rank


@pytest.mark.parametrize(("bye", "total"), [("average", 200), ("par", 150), ("nothing", 100)])
def test_a_bye_is_worth_what_the_scheme_says(bye, total):
    standings = after(table(a=4, b=3, c=2, d=1), byes=(Bye(2, "a"),), scheme=Scheme(bye=bye))
    assert points(standings)["a"] == total


def test_no_shows_come_last_and_get_nothing_whatever_their_bots_scored():
    absent = {e: Score(e, stand_in_points=40, no_show=True) for e in "ab"}
    standings = after(table(c=9, d=0, **absent))
    assert points(standings) == {"c": 100, "d": 66.67, "a": 0, "b": 0}
    assert [row.games[0].place for row in standings.rows] == [1, 2, 4, 4]


def test_a_stand_in_s_points_are_shown_and_do_not_count():
    standings = after(table(a=Score("a", 5, stand_in_points=30), b=20, c=15, d=10))
    last = standings.rows[-1]
    assert (last.entrant, last.share, last.games[0].stand_in_points) == ("a", 40, 30)


def test_penalties_add_up_and_the_latest_correction_holds():
    standings = after(
        table(a=4, b=3, c=2, d=1),
        penalties=(Penalty("a", 50, "Signalling"), Penalty("a", -10, "Appeal")),
        corrections=(Correction(1, Score("d", 0), "Typo"), Correction(1, Score("d", 9), "Recount")),
    )
    assert points(standings) == {"d": 100, "b": 33.33, "a": 26.67, "c": 0}
    assert [row.games[0].corrected for row in standings.rows] == [True, False, False, False]


def test_standings_are_not_final_while_a_table_plays_or_a_round_is_to_come():
    done = table(a=4, b=3, c=2, d=1)
    playing = after(done, table(e=9, f=1, g=1, h=1, finished=False))
    assert (playing.final, playing.champion, playing.tables_playing) == (False, None, 1)
    assert points(playing)["e"] == 0
    assert {row.entrant for row in playing.rows if row.playing} == set("efgh")
    assert not after(done, rounds_to_come=1).final
    assert (after(done).final, after(done).champion) == (True, "a")


def test_the_final_decides_and_a_tie_goes_to_the_better_semifinal_and_then_qualifier():
    played = [
        table(a=9, b=8, c=7, d=6, e=5, f=4, g=3, h=2, i=1),
        table(2, "semifinal", a=1, d=2, e=9, h=8),
        table(2, "semifinal", b=8, c=1, f=9, g=2),
    ]
    ranked = order(after(*played))
    assert ranked == "efbhdgaci"
    assert seat_final(ranked, TableSizes(4)).tables == (tuple("efbh"),)
    assert after(*played, table(3, "final", e=1, f=1, b=1, h=9)).champion == "h"
    assert after(*played, table(3, "final", e=1, f=9, b=9, h=1)).champion == "f"
    assert after(*played, table(3, "final", e=9, f=9, b=1, h=1)).champion == "e"


def test_a_final_has_one_champion_even_if_nothing_but_the_lot_can_tell():
    level = table(a=5, b=5, c=5, d=5)
    assert after(level).champion is None
    standings = after(level, replace(level, round=2, stage="final"))
    assert [row.rank for row in standings.rows] == [1, 2, 3, 4]
    assert standings.champion == order(after(level))[0]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"penalties": (Penalty("x", 1, ""),)}, "'x' is not an entrant"),
        ({"byes": (Bye(1, "a"),)}, "more than one result in round 1"),
        ({"corrections": (Correction(2, Score("a"), ""),)}, "no result in round 2"),
    ],
)
def test_contradictory_results_are_refused(more, message):
    with pytest.raises(TournamentError, match=message):
        after(table(a=4, b=3, c=2, d=1), **more)


def exported(format_):
    standings = after(table(a=4, b=3, c=2, d=1), penalties=(Penalty("d", 5, ""),), rounds_to_come=1)
    return export_standings(standings, dict(zip("abcd", FORMULAS, strict=True)), format_)


def test_in_csv_a_name_like_a_formula_stays_text_and_a_negative_total_a_number():
    rows = list(csv.DictReader(StringIO(exported("csv").decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == [f"'{name}" for name in FORMULAS]
    assert (rows[3]["points"], rows[3]["status"]) == ("-5.0", "not final")
    assert rows[3]["round 1 place"] == "4"


def test_in_xlsx_a_name_like_a_formula_stays_text():
    sheet = load_workbook(BytesIO(exported("xlsx"))).active
    assert [(c.value, c.data_type) for c in sheet["B"][1:]] == [(name, "s") for name in FORMULAS]
    assert sheet["C5"].value == -5


def test_json_has_names_as_they_are_and_says_whether_it_is_final():
    document = json.loads(exported("json"))
    assert [row["name"] for row in document["rows"]] == FORMULAS
    assert document["final"] is False


def test_any_table_can_be_written_whatever_a_roster_s_columns_hold():
    header, rows = ["link", "Link", "=x"], [["a;=1", "b\x07", None]]
    assert write_table(header, rows, "csv").decode("utf-8-sig").splitlines() == [
        "link,Link 2,'=x",
        "a;'=1,b\x07,",
    ]
    assert json.loads(write_table(header, rows, "json")) == [
        {"link": "a;=1", "Link 2": "b\x07", "=x": None}
    ]
    assert load_workbook(BytesIO(write_table(header, rows, "xlsx"))).active["B2"].value == "b\ufffd"

import json
import os
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

from dixit_tournament.errors import TournamentError
from dixit_tournament.rules.length import estimate_length, tellings_each, turns_in_pile
from dixit_tournament.seating import (
    plan_mixer,
    repeat_meetings,
    seat_final,
    seat_mixer,
    seat_semifinals,
    seat_swiss,
)
from dixit_tournament.seating.tables import Round, TableSizes


def people(count):
    return [f"p{number:04}" for number in range(1, count + 1)]


def repeats(rounds):
    pairs = [frozenset(p) for r in rounds for table in r.tables for p in combinations(table, 2)]
    return len(pairs) - len(set(pairs))


def assert_seats(round_, field, sizes):
    assert sorted([e for table in round_.tables for e in table] + [*round_.byes]) == sorted(field)
    assert sorted(map(len, round_.tables)) == sorted(sizes.split(len(field)))


@pytest.mark.parametrize(
    ("entrants", "preferred", "split"),
    [(7, 5, (6,)), (8, 6, (4, 4)), (11, 4, (6, 5)), (13, 5, (5, 4, 4)), (21, 5, (6, 5, 5, 5))],
)
def test_tables_are_near_the_preferred_size(entrants, preferred, split):
    assert TableSizes(preferred).split(entrants) == split


@pytest.mark.parametrize("bounds", [(4, 6), (3, 8), (3, 12), (4, 4), (5, 6), (7, 8)])
def test_tables_are_even_and_a_bye_is_given_only_where_no_split_exists(bounds):
    allowed = range(bounds[0], bounds[1] + 1)
    seatable = {0}
    for entrants in range(1, 90):
        if any(entrants - size in seatable for size in allowed):
            seatable.add(entrants)
        for preferred in allowed if entrants >= bounds[0] else ():
            split = TableSizes(preferred, *bounds).split(entrants)
            assert sum(split) == max(seatable)
            assert set(split) <= set(allowed)
            assert max(split) - min(split) <= 1


@pytest.mark.parametrize(
    ("players", "size", "rounds"),
    [
        *[(16, 4, 5), (25, 5, 6), (36, 6, 3), (32, 4, 8), (100, 5, 8)],
        *[(15, 3, 7), (24, 4, 7), (27, 3, 13), (64, 4, 21), (81, 9, 10), (60, 6, 6), (48, 4, 10)],
        *[(23, 5, 5), (24, 5, 6), (37, 5, 5), (2000, 5, 3)],
    ],
)
def test_the_mixer_lets_no_pair_meet_twice(players, size, rounds):
    sizes = TableSizes(size, 3, 12)
    plan = plan_mixer(people(players), sizes, rounds=rounds, seed="1")
    assert len(plan) == rounds
    for round_ in plan:
        assert_seats(round_, people(players), sizes)
    assert repeats(plan) == 0


def test_repeats_that_cannot_be_avoided_are_spread_over_all_pairs():
    plan = plan_mixer(people(8), TableSizes(4), rounds=7, seed="1")
    assert Counter(repeat_meetings(plan).values()) == {3: 28}


def test_byes_go_round_before_anyone_has_a_second():
    plan = plan_mixer(people(7), TableSizes(), rounds=9, seed="1")
    assert sorted(bye for round_ in plan[:7] for bye in round_.byes) == people(7)
    assert plan[7].byes != plan[8].byes


def test_telling_first_goes_round():
    plan = plan_mixer(people(5), TableSizes(), rounds=5, seed="1")
    assert sorted(round_.tables[0][0] for round_ in plan) == people(5)
    plan = plan_mixer(people(100), TableSizes(), rounds=5, seed="1")
    assert max(Counter(table[0] for round_ in plan for table in round_.tables).values()) <= 2


def test_the_seed_decides_the_plan_and_the_order_of_the_roster_does_not():
    plan = plan_mixer(people(22), TableSizes(), rounds=2, seed="a")
    assert plan == plan_mixer(people(22)[::-1], TableSizes(), rounds=2, seed="a")
    assert plan != plan_mixer(people(22), TableSizes(), rounds=2, seed="b")


def test_a_searched_plan_is_the_same_in_every_process_and_release():
    code = (
        "import json; from dixit_tournament import seating;"
        "from dixit_tournament.seating import tables;"
        "plan = seating.plan_mixer('abcdefghijklmn', tables.TableSizes(), rounds=3, seed='7');"
        "print(json.dumps([' '.join(map(''.join, r.tables)) for r in plan]))"
    )
    for hash_seed in "12":
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        output = subprocess.check_output([sys.executable, "-c", code], env=env)
        assert json.loads(output) == ["labgj mnckh fedi", "hgfml idcan jkbe", "kgacf enjlm bhdi"]


@pytest.mark.parametrize(("players", "size", "rounds"), [(16, 4, 5), (7, 5, 4), (13, 4, 3)])
def test_round_by_round_seating_follows_the_plan_while_the_field_is_unchanged(
    players, size, rounds
):
    field, sizes, past = people(players), TableSizes(size), []
    for _ in range(rounds):
        past.append(seat_mixer(field, past, sizes, rounds=rounds, seed="1"))
    assert tuple(past) == plan_mixer(field, sizes, rounds=rounds, seed="1")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (people(25), people(25)[1:]),
        (people(25), [*people(25)[2:], "late", "later"]),
        (people(60), [*people(60)[7:], "late"]),
    ],
)
def test_drop_outs_and_late_entries_cause_no_repeat_meeting(before, after):
    past = []
    for field in [before] * 2 + [after] * 4:
        past.append(seat_mixer(field, past, TableSizes(), rounds=6, seed="1"))
        assert_seats(past[-1], field, TableSizes())
    assert repeats(past) == 0


def test_the_mixer_goes_by_who_really_met_when_a_round_was_seated_otherwise():
    field = people(25)
    past = [seat_swiss(field, [], TableSizes(), seed="other")]
    past.append(seat_mixer(field, past, TableSizes(), rounds=2, seed="1"))
    assert repeats(past) == 0


def test_swiss_seats_neighbours_in_the_standings_together():
    field = people(16)
    past = [Round(tuple(tuple(field[start::4]) for start in range(4)))]
    tables = seat_swiss(field, past, TableSizes(4), seed="1").tables
    assert [sorted(table) for table in tables] == [field[:4], field[4:8], field[8:12], field[12:]]


def test_swiss_parts_two_who_have_met_by_one_swap_with_the_next_table():
    field = people(40)
    tables = seat_swiss(field, [Round(((field[2], field[3]),))], TableSizes(4), seed="1").tables
    moved = {e: t for t, table in enumerate(tables) for e in table if field.index(e) // 4 != t}
    assert sorted(moved.values()) == [0, 1]
    assert len({field[2], field[3]} & set(moved)) == 1


def test_swiss_avoids_repeats_even_when_the_standings_list_the_last_tables():
    field, past = people(250), []
    for _ in range(4):
        past.append(seat_swiss(field, past, TableSizes(), seed="1"))
        assert_seats(past[-1], field, TableSizes())
        field = [entrant for table in past[-1].tables for entrant in table]
    assert repeats(past) == 0


def test_a_swiss_bye_goes_to_the_lowest_who_has_had_none():
    field = people(7)
    past = [Round((tuple(field[:6]),), (field[6],))]
    assert seat_swiss(field, past, TableSizes(), seed="1").byes == (field[5],)


def test_semifinals_are_seeded_to_and_fro_and_the_final_takes_the_best():
    assert seat_semifinals("123456789", TableSizes(5)) == Round((tuple("1458"), tuple("2367")))
    assert seat_final("123456789", TableSizes(5)) == Round((tuple("12345"),))


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (lambda: plan_mixer("abc", TableSizes(), rounds=1, seed=""), "at least 4 entrants"),
        (lambda: plan_mixer("abca", TableSizes(), rounds=1, seed=""), "'a' is listed twice"),
        (lambda: plan_mixer("abcd", TableSizes(), rounds=31, seed=""), "1 to 30 rounds"),
        (lambda: seat_semifinals("abcdefg", TableSizes()), "at least 8 entrants"),
        (lambda: TableSizes(7), "4 to 6, not 7"),
        (lambda: tellings_each(6, cards=50), "too few"),
    ],
)
def test_what_cannot_be_seated_is_refused_with_the_reason(request_, message):
    with pytest.raises(TournamentError, match=message):
        request_()


def test_everyone_tells_as_often_as_the_classic_pile_allows():
    assert [turns_in_pile(players) for players in (4, 5, 6)] == [15, 11, 8]
    assert [tellings_each(players) for players in (4, 5, 6)] == [3, 2, 1]
    assert tellings_each(6, "modern") == 2


def test_a_round_lasts_as_long_as_its_slowest_table():
    length = estimate_length([Round((tuple("abcde"), tuple("fghi")))] * 3)
    assert (length.round_minutes, length.total_minutes) == ((30, 30, 30), 110)

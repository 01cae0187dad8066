"""Who is kept apart, who cannot move, who is in the room, and the organiser's swaps."""

import random
from collections import Counter

import pytest

from dixit_schemas import tournament_commands as c
from dixit_schemas.tournament_setup import Needs, Setup
from dixit_tournament.errors import RosterError
from dixit_tournament.files.exchange import entrants_in
from dixit_tournament.rules.room import filled_in, plan_rounds
from dixit_tournament.seating import repeat_meetings
from dixit_tournament.seating.needs import meet_needs
from dixit_tournament.seating.tables import Round, TableSizes
from tests.tournament.events import ORGANISER, SEED, Event


def with_needs(entrants, needs, **setup):
    event = Event(entrants, **setup)
    for number, need in needs.items():
        event.do(c.EditEntrant(f"P{number}", needs=need))
    return event


def table_of(event, name):
    return next(number for number, names in enumerate(event.seated, 1) if name in names)


def unmet(event):
    return event.view(ORGANISER).unmet


def boxes(event):
    return [table.in_person for table in event.t.rounds[-1].tables]


@pytest.mark.parametrize(("format", "repeats"), [("mixer", 0), ("swiss", 2)])
def test_families_never_share_a_table_and_a_fixed_table_stays(format, repeats):
    families = {
        n: ("Lee" if n <= 6 else "Roy" if n <= 10 else f"pair {n // 2}") for n in range(1, 21)
    }
    needs = {n: Needs(apart=(name.upper() if n % 2 else name,)) for n, name in families.items()}
    needs |= {1: Needs(("lee",), table=4), 30: Needs(table=1)}
    event = with_needs(30, needs, table_size=5, format=format, in_person=True)
    for _ in range(3):
        event.do(c.StartRound())
        assert (
            max(Counter((x, table_of(event, f"P{n}")) for n, x in families.items()).values()) == 1
        )
        assert (table_of(event, "P1"), table_of(event, "P30"), unmet(event)) == (4, 1, ())
        event.finish_round()
    assert len(repeat_meetings(round.seating for round in event.t.rounds)) <= repeats


def test_the_plan_on_paper_is_what_is_seated():
    needs = {n: Needs(apart=("club",)) for n in range(1, 5)} | {9: Needs(table=2)}
    event, setup = with_needs(20, needs), Setup(table_size=4, seed=SEED)
    field = {f"p{n}": filled_in(needs.get(n), setup) for n in range(1, 21)}
    for planned, _ in plan_rounds(setup, TableSizes(4), field):
        event.play_round()
        assert event.seated == [[name.upper() for name in table] for table in planned.tables]


def test_groups_are_always_spread_as_evenly_as_the_tables_allow():
    chance = random.Random(7)
    for _ in range(60):
        sizes = TableSizes(chance.randint(4, 6)).split(chance.randint(8, 40))
        kinds = chance.randint(2, 8)
        groups = sorted(str(chance.randrange(kinds)) for _ in range(sum(sizes)))
        needs = {f"p{n}": Needs(apart=(group,)) for n, group in enumerate(groups)}
        queue = iter(needs)
        worst = Round(tuple(tuple(next(queue) for _ in range(size)) for size in sizes))
        round = meet_needs(worst, needs, [], "")
        assert (round.field, tuple(map(len, round.tables))) == (worst.field, sizes)
        for group in set(groups):
            each = [sum(needs[x].apart == (group,) for x in table) for table in round.tables]
            assert max(each) - min(each) <= 1


def test_what_cannot_be_met_is_said_with_the_nearest_that_can():
    needs = {n: Needs(apart=("Lee",)) for n in range(1, 5)} | {12: Needs(table=9)}
    event = with_needs(12, needs)
    event.do(c.StartRound())
    said = {need.kind: need for need in unmet(event)}
    apart, table = said["apart"], said["table"]
    assert (len(unmet(event)), len(apart.names)) == (2, 2)
    assert (apart.group, apart.people, apart.tables) == ("Lee", 4, 3)
    assert (table.names, table.wanted, table.table) == (("P12",), 9, 3)
    assert event.view().unmet == ()

    event = with_needs(12, dict.fromkeys(range(1, 6), Needs(table=1)))
    event.do(c.StartRound())
    assert [(need.wanted, need.table) for need in unmet(event)] == [(1, 2)]


def test_semi_finals_part_a_family_by_changing_only_neighbouring_seeds():
    event = Event(8, rounds=1, finish="semifinals")
    event.play_round()
    seeds = list(event.rows)
    for name in (seeds[0], seeds[3]):
        event.do(c.EditEntrant(name, needs=Needs(apart=("Lee",))))
    event.do(c.StartRound())
    assert unmet(event) == ()
    rows = zip(*event.seated, strict=True)
    assert [set(row) for row in rows] == [set(seeds[n : n + 2]) for n in range(0, 8, 2)]


def test_those_in_the_room_sit_with_each_other():
    event = with_needs(16, dict.fromkeys(range(1, 5), Needs(in_person=False)), in_person=True)
    event.do(c.StartRound())
    assert (boxes(event), unmet(event)) == ([True, True, True, False], ())
    assert sorted(event.seated[3]) == ["P1", "P2", "P3", "P4"]
    assert event.view(event.entrant("P5")).you.at_box
    event.finish_round()
    event.do(c.ChangeSetup(rounds=1))
    event.do(c.StartRound())
    assert boxes(event) == [False]


def test_too_few_online_are_joined_by_people_in_the_room_who_take_turns():
    event = with_needs(12, dict.fromkeys((1, 2), Needs(in_person=False)), in_person=True)
    lent = []
    for _ in range(3):
        event.do(c.StartRound())
        (need,) = unmet(event)
        assert (need.kind, {"P1", "P2", *need.names}) == ("online", set(event.seated[2]))
        lent += need.names
        event.finish_round()
    assert len(set(lent)) == 6


def test_a_draw_is_shown_changed_and_started_as_it_stands():
    event = with_needs(12, {}, in_person=True)
    (drawn,) = event.do(c.DrawRound())
    one, other = (event.t.entrants[table[0]].name for table in drawn.tables[:2])
    event.do(c.SwapSeats(one, other))
    event.do(c.ChangeTable(3, in_person=False))
    assert event.do(c.DrawRound()) == []
    view = event.view(event.entrant(one))
    assert (view.phase, view.draw.round, view.you.drawn, view.you.table) == ("entry", 1, 2, None)
    event.do(c.StartRound())
    assert (event.seated[0][0], event.seated[1][0], boxes(event)) == (
        other,
        one,
        [True, True, False],
    )
    assert event.refusal(c.SwapSeats(one, other)) == "wrong_phase"


def test_a_swap_says_what_it_breaks_and_never_puts_someone_who_is_away_at_a_box():
    needs = dict.fromkeys(range(1, 5), Needs(in_person=False)) | {5: Needs(table=2)}
    event = with_needs(12, needs, in_person=True)
    (drawn,) = event.do(c.DrawRound())
    assert event.refused(c.SwapSeats("P1", "P5")).detail == "not_in_room"
    assert event.refused(c.ChangeTable(3, in_person=True)).detail == "not_in_room"
    assert event.refused(c.SwapSeats("P5", "Nobody")).detail == "not_in_draw"
    event.do(c.SwapSeats("P5", event.t.entrants[drawn.tables[0][0]].name))
    assert [(need.kind, need.names) for need in unmet(event)] == [("table", ("P5",))]


@pytest.mark.parametrize(
    "change",
    [
        c.Withdraw("P1"),
        c.AddEntrants((c.NewEntrant("Late"),)),
        c.EditEntrant("P1", needs=Needs(table=1)),
        c.Penalise("P1", 90, "Late"),
        c.ChangeSetup(rounds=1),
    ],
)
def test_a_draw_that_no_longer_holds_is_not_started(change):
    event = Event(25, table_size=5, format="swiss", rounds=2)
    event.play_round()
    event.do(c.DrawRound())
    event.do(c.Announce("Cake")), event.do(c.EditEntrant("P2", "Pia"))
    assert not event.view().draw.stale
    event.do(change)
    assert event.refused(c.StartRound()).detail == "draw_is_stale"
    event.do(c.DrawRound()), event.do(c.StartRound())


def test_a_late_arrival_or_a_departure_moves_as_few_as_it_can():
    event = Event(30, table_size=5, in_person=True)
    event.do(c.DrawRound())
    event.do(c.SwapSeats(*(event.t.entrants[x[0]].name for x in event.t.draw.seating.tables[:2])))

    def moved_by(*changes):
        before = event.t.draw.table_of
        for change in (*changes, c.DrawRound()):
            event.do(change)
        return sum(before.get(id, table) != table for id, table in event.t.draw.table_of.items())

    assert moved_by(c.AddEntrants((c.NewEntrant("Late"),))) == 0
    leavers = [c.Withdraw(event.t.entrants[id].name) for id in event.t.draw.seating.tables[3][:2]]
    assert moved_by(*leavers) == 1
    assert sorted(map(len, event.t.draw.seating.tables)) == [4, 5, 5, 5, 5, 5]
    last = event.t.entrants[event.t.draw.seating.tables[5][0]].name
    assert moved_by(c.EditEntrant(last, needs=Needs(table=1))) == 2


def test_seeds_are_spread_over_the_tables_of_round_one():
    event = Event(12)
    event.do(c.SeedEntrants(tuple(f"P{n}" for n in range(1, 7))))
    event.do(c.StartRound())
    assert [table_of(event, f"P{n}") for n in range(1, 7)] == [1, 2, 3, 3, 2, 1]


def test_a_roster_says_how_to_seat_people():
    roster = (
        "Name;APART ;Apart 2;Fixed_table;Online?;Mail\n"
        'Ann;"Lee; Chess club";;Table 2;;a@example.org\n'
        "Bob;-;Lee;3.0;x;\n"
        "Cy;;;;No;\n"
    )
    ann, bob, cy = entrants_in(roster.encode()).values()
    assert (ann.needs, ann.details) == (
        Needs(("Lee", "Chess club"), 2, True),
        {"Mail": "a@example.org"},
    )
    assert (bob.needs, cy.needs) == (Needs(("Lee",), 3, False), Needs(in_person=True))
    assert entrants_in(b"Name,In person,Table\nAnn,,7\n")[2] == c.NewEntrant("Ann", {"Table": "7"})


@pytest.mark.parametrize(
    ("roster", "said"),
    [
        ("Name,Fixed table\nAnn,by the door\n", "Row 2: the fixed table 'by the door'"),
        ("Name,Fixed table\nAnn,1.5\n", "Row 2: the fixed table '1.5'"),
        ("Name,In person\nAnn,yes\nBob,maybe\n", "Row 3: In person is yes or no, not 'maybe'"),
        ("Name,In person,Online\nAnn,yes,yes\n", "say the same thing"),
        (f"Name,Apart\nAnn,{'x' * 81}\n", "Row 2: Apart takes"),
    ],
)
def test_a_need_that_cannot_be_read_is_refused_by_its_row(roster, said):
    with pytest.raises(RosterError, match=said):
        entrants_in(roster.encode())

"""Rounds at set times."""

from datetime import UTC, datetime, timedelta

import pytest
from icalendar import Calendar

from dixit_schemas import tournament_commands as c
from dixit_tournament.files.calendar import calendar_file
from tests.support.table import NOON
from tests.tournament.events import Event

YEAR = NOON.year + 1
HOUR = timedelta(hours=1)


def wall(*parts):
    return datetime(YEAR, *parts, tzinfo=UTC).replace(tzinfo=None)


def last_sunday(month):
    return 31 - wall(month, 31).isoweekday() % 7


def test_rounds_start_at_their_times_or_after_the_break_if_the_one_before_ran_late():
    event = Event(starts=(NOON + HOUR, NOON + 2 * HOUR, NOON + 3 * HOUR))
    event.wait(3599)
    assert event.view().round == 0
    event.wait(1), event.wait(3500), event.finish_round()
    assert (event.view().round, event.view().next_round_at) == (1, NOON + 2 * HOUR)
    event.wait(100), event.wait(4000), event.finish_round()
    assert event.view().next_round_at == event.now + timedelta(minutes=5)
    event.wait(300), event.finish_round()
    assert (event.view().round, event.view().next_round_at) == (3, None)


def test_a_round_that_is_taken_back_does_not_start_again_by_itself():
    event = Event(in_person=True, starts=(NOON + HOUR,))
    event.wait(3600), event.do(c.TakeBackRound(1)), event.wait(60)
    assert (event.view().round, event.view().next_round_at) == (0, None)
    event.do(c.ChangeSetup(starts=(NOON + 2 * HOUR,))), event.wait(3600)
    assert event.view().round == 1


def test_times_are_read_in_the_zone_of_the_organiser_and_go_into_a_calendar():
    starts = wall(1, 9, 19), None, wall(7, 9, 19), wall(7, 9, 19, 20)
    event = Event(starts=starts, time_zone="Europe/Paris", round_seconds=2400)
    assert event.t.setup.starts[2].isoformat() == f"{YEAR}-07-09T19:00:00+02:00"
    entries = Calendar.from_ical(calendar_file(event.view(), "https://dixit.example")).walk(
        "VEVENT"
    )
    assert [(x["summary"], f"{x.start:%m-%d %H:%M %Z}", f"{x.end:%H:%M}") for x in entries] == [
        ("Open: Round 1", "01-09 18:00 UTC", "18:40"),
        ("Open: Round 3", "07-09 17:00 UTC", "17:20"),
        ("Open: Final", "07-09 17:20 UTC", "18:00"),
    ]


@pytest.mark.parametrize(
    ("starts", "zone", "detail"),
    [
        ((wall(1, 9, 19),), None, "time_needs_zone"),
        ((wall(1, 9, 19),), "Paris", "no_such_zone"),
        ((wall(1, 9, 19),), "../etc", "no_such_zone"),
        ((wall(1, 9, 19),), "Europe", "no_such_zone"),
        ((wall(1, 9, 19),), "__init__/Paris", "no_such_zone"),
        ((wall(3, last_sunday(3), 2, 30),), "Europe/Paris", "time_is_unclear"),
        ((wall(10, last_sunday(10), 2, 30),), "Europe/Paris", "time_is_unclear"),
        ((NOON - HOUR,), None, "time_is_past"),
        ((datetime.max.replace(tzinfo=UTC),), "Asia/Tokyo", "time_is_far"),
        ((NOON + 2 * HOUR, None, NOON + HOUR), None, "time_out_of_order"),
    ],
)
def test_a_time_that_cannot_be_meant_is_refused(starts, zone, detail):
    assert Event().refused(c.ChangeSetup(starts=starts, time_zone=zone)).detail == detail

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_operator.search.clock_times import period
from dixit_schemas import commands as c
from dixit_schemas.events import ClueGiven
from dixit_schemas.ids import derived_id
from dixit_text.searching import search_key
from tests.operator.hosts import cli, cli_json
from tests.operator.search.games import finished, put, table_of
from tests.support.table import OWNER, Table

TOURNAMENT = derived_id("a tournament")
PARIS = ZoneInfo("Europe/Paris")


async def test_games_are_found_by_person_clue_time_adapter_event_and_state(store, on_store):
    playing, paused = table_of("Élodie"), table_of("山田")
    playing.tell("月のネコ", "a secret reason")
    paused.do(OWNER, c.PauseGame())
    ended, lobby = table_of("ÉLODIE", "Łukasz"), Table(2, start=False)
    ended.lay_cards(clue="L'Été 100% indien")
    told = next(
        n for n, commit in enumerate(ended.commits) if isinstance(commit.events[0], ClueGiven)
    )
    clue = replace(ended.commits[told].events[0], clue="L'Été 100% \x1b[2Jindien")
    ended.commits[told] = replace(ended.commits[told], events=(clue,))
    ended.do(OWNER, c.AbandonGame())
    lobby.do("p1", c.LeaveGame())
    time = now()
    ids = [
        await put(store, "0", playing, time - timedelta(minutes=30)),
        await put(store, "1", paused, time - timedelta(hours=3), tournament=TOURNAMENT),
        await put(store, "2", ended, time - timedelta(hours=30), archived=True, adapter="forum"),
        await put(store, "3", lobby, datetime(2020, 5, 18, 19, 20, tzinfo=UTC)),
    ]

    async def listed(*options):
        found = await cli_json("games", *options, *on_store)
        return [ids.index(game["game"]) for game in found["games"]]

    assert await listed() == [0, 1, 2, 3]
    assert await listed("--state", "ended", "--state", "lobby") == [2, 3]
    assert await listed("--player", "élo") == await listed("--player", "elodie") == [0, 2]
    assert await listed("--player", "elodie", "--player", "lukasz") == [2]
    assert await listed("--player", "田") == [1]
    assert await listed("--player", "dan") == [3]
    assert await listed("--player", "ruby chris") == await listed("--player", "%") == []
    assert await listed("--clue", "ねこ") == [0]
    assert await listed("--clue", "l\u2019ete 100%") == [2]
    assert await listed("--clue", "secret") == []
    assert await listed("--adapter", "Forum") == [2]
    assert await listed("--adapter", "for") == []
    assert await listed("--tournament", TOURNAMENT.lower()) == [1]
    assert await listed("--newer-than", "2d", "--older-than", "1h") == [1, 2]
    assert await listed("--around", "2020-05-18 21:00", "--time-zone", "Europe/Paris") == [3]
    assert await listed("--around", "2020-05-18 21:00", "--time-zone", "Europe/London") == []

    shown = await cli("games", "--limit", 1, *on_store)
    assert "playing  30 min ago" in shown.stdout
    assert "There are more" in shown.stderr
    shown = await cli("games", "--clue", "ete", *on_store)
    assert "Round 1: “L'Été 100%" in shown.stdout
    assert "\x1b" not in shown.stdout
    assert "Ruby (earlier Dan)" in (await cli("games", "--state", "lobby", *on_store)).stdout


@pytest.mark.parametrize(
    ("option", "typed", "help"),
    [
        ("--newer-than", "soon", "such as 30d"),
        ("--around", "soon", "21:00 last night"),
        ("--time-zone", "../Paris", "Europe/Paris"),
    ],
)
async def test_an_option_that_cannot_be_read_says_what_to_give(offline, option, typed, help):
    assert help in (await offline("games", option, typed, code=2)).stderr


async def test_a_long_game_is_found_at_any_time_that_it_was_under_way(store, on_store):
    table = table_of()
    table.wait(5 * 3600)
    await put(store, "long", finished(table), datetime(2020, 5, 18, 12, tzinfo=UTC))
    for hour, count in (11, 0), (12, 1), (15, 1), (17, 1), (18, 0):
        options = "--around", f"2020-05-18 {hour}:00", "--time-zone", "UTC"
        assert len((await cli_json("games", *options, *on_store))["games"]) == count


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("strasse", "Die STRAßE"),
        ("isik", "I\u015f\u0131k"),
        ("oeuvre", "Œuvre"),
        ("елка", "Ёлка"),
        ("ｶﾞﾗｽ", "がらすの靴"),
        ("احمد", "أَحْمَد"),
        ("فاطمه", "فاطـــمة"),
        ("ليلي", "ليلى"),
        ("1001", "\u0661\u0660\u0660\u0661"),
        ("a b", "A\n  B"),
    ],
)
def test_case_accents_kana_and_arabic_marks_do_not_count(typed, stored):
    assert search_key(typed) in search_key(stored)


@pytest.mark.parametrize(("typed", "stored"), [("カラス", "ガラス"), ("か", "が"), ("하", "한")])
def test_another_syllable_is_no_match(typed, stored):
    assert search_key(typed) not in search_key(stored)


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("around 21:00 last night", "10-28 20:30", "10-28 21:30"),
        ("Last night at 9", "10-28 20:30", "10-28 21:30"),
        ("1:30 last night", "10-29 01:00", "10-29 02:00"),
        ("midnight last night", "10-28 23:30", "10-29 00:30"),
        ("last night", "10-28 18:00", "10-29 06:00"),
        ("yesterday 9 am", "10-28 08:30", "10-28 09:30"),
        ("21h00", "10-28 20:30", "10-28 21:30"),
        ("10:15", "10-29 09:45", "10-29 10:45"),
        ("today", "10-29 00:00", "10-30 00:00"),
        ("last tuesday", "10-22 00:00", "10-23 00:00"),
        ("friday evening, 8.30pm", "10-25 20:00", "10-25 21:00"),
        ("2030-05-18T19:00", "05-18 18:30", "05-18 19:30"),
    ],
)
def test_times_are_read_as_people_say_them(typed, start, end):
    tuesday_morning = datetime(2030, 10, 29, 9, tzinfo=UTC)
    found = period(typed, tuesday_morning, PARIS)
    assert [f"{time.astimezone(PARIS):%m-%d %H:%M}" for time in found] == [start, end]


def test_the_day_that_the_clocks_go_back_is_longer():
    for typed, hours in ("2030-10-27", 25), ("2030-10-27 2:30", 2):
        start, end = period(typed, datetime(2030, 11, 1, tzinfo=UTC), PARIS)
        assert end - start == timedelta(hours=hours)


@pytest.mark.parametrize(
    "typed", ["", "night", "25:00", "13pm", "2030-02-30", "18/05", "friday 2030-05-18", "9 10"]
)
def test_what_is_no_time_is_refused(typed):
    with pytest.raises(ValueError, match="give a time"):
        period(typed, datetime(2030, 11, 1, tzinfo=UTC), PARIS)

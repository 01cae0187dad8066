import stat
from datetime import UTC, date, datetime, time, timedelta

import duckdb
import pytest

from dixit_bus.clock import now
from dixit_operator.analysis.stats import add_up
from dixit_operator.search.figures import Figures
from dixit_operator.search.summary import add, rows_of
from dixit_schemas import commands as c
from tests.operator.hosts import cli, cli_json
from tests.operator.search.games import finished, put, table_of
from tests.rules.test_party import Party
from tests.support.table import NOON, OWNER, Table

FORMULA = '=HYPERLINK("x", "猫,\n")'


def summary_of(table):
    summary = None
    for commit in table.commits:
        summary = add(summary, commit)
    return summary


def test_each_wait_is_timed_without_its_pauses():
    table = Table(4, start=False, vote_seconds=60)
    table.wait(100)
    table.do(OWNER, c.StartGame())
    table.wait(20)
    table.do(OWNER, c.PauseGame())
    table.wait(1000)
    table.do(OWNER, c.ResumeGame())
    table.wait(10)
    table.lay_cards()
    table.vote("p2", "p1")
    table.miss_deadline()
    table.wait(7)
    table.do(OWNER, c.AbandonGame())
    timings = summary_of(table).play.timings
    assert [(x.round, x.phase, x.waited_for, x.seconds, x.timed_out) for x in timings] == [
        (0, "lobby", "players", 100, False),
        (1, "dealing", "deck", 0, False),
        (1, "dealing", "game", 0, False),
        (1, "clue", "players", 30, False),
        (1, "submit", "players", 0, False),
        (1, "revealing", "deck", 0, False),
        (1, "vote", "players", 60, True),
        (1, "scoring", "scoring", 0, False),
        (1, "dealing", "deck", 0, False),
        (1, "dealing", "game", 0, False),
    ]


def test_a_party_has_votes_but_no_card_to_find():
    (table := Party()).play_round()
    play = summary_of(table).play
    assert [(x.card, x.voters, x.finders) for x in play.rounds] == [(None, 7, None)]
    assert {vote.found for vote in play.votes} == {None}


@pytest.mark.parametrize("format", ["csv", "parquet"])
async def test_duckdb_opens_the_tables_and_finds_no_secret(store, on_store, tmp_path, format):
    table = table_of("=1+1", target_score=30)
    table.lay_cards(clue=FORMULA)
    told, decoy = table.card_of("p1"), table.card_of("p2")
    for voter, owner in ("p2", "p1"), ("p3", "p2"), ("p4", "p2"):
        table.wait(10)
        table.vote(voter, owner)
    table.do("p1", c.Explain(1, "said afterwards"))
    table.lay_cards(clue="open", explanation="still secret")
    table.vote("p1", "p2")
    id = await put(store, "running", table)
    fork = (await cli_json("fork", id, *on_store))["game"]
    out = tmp_path / "out"
    written = await cli_json("dataset", out, "--format", format, *on_store)
    rows = {name: about["rows"] for name, about in written.items()}
    assert rows == {"games": 2, "players": 8, "rounds": 1, "votes": 3, "timings": 13}

    def select(columns, name, rest=""):
        return duckdb.sql(f"SELECT {columns} FROM '{out}/{name}.{format}' {rest}").fetchall()

    text = "'" if format == "csv" else ""
    clue = text + table.view().reveal.clue
    assert select("game, clue, explanation, card, voters, finders", "rounds") == [
        (id, clue, "said afterwards", told, 3, 1)
    ]
    assert select("voter, card, owner, found, epoch(time)", "votes") == [
        ("p2", told, "p1", True, NOON.timestamp() + 10),
        ("p3", decoy, "p2", False, NOON.timestamp() + 20),
        ("p4", decoy, "p2", False, NOON.timestamp() + 30),
    ]
    assert select("sum(seconds)", "timings", "WHERE phase = 'vote'") == [(30,)]
    assert select("game", "games", f"WHERE fork_of = '{id}'") == [(fork,)]
    assert (f"{text}=1+1", 3) in select("name, score", "players")
    cells = repr([select("columns(*)::text", name) for name in written])
    assert [card for card in table.deck if card in cells] == sorted([told, decoy])
    assert table.game.seed not in cells and "still secret" not in cells
    assert {stat.S_IMODE(file.stat().st_mode) for file in out.iterdir()} == {0o600}

    again = "dataset", out, "--format", format, *on_store
    assert "--force" in (await cli(*again)).stderr
    assert (await cli(*again, "--force", "--player", "nobody")).exit_code == 0
    assert select("count(*)", "games") == [(0,)]


async def test_stats_count_days_in_the_operators_zone_and_how_games_ended(store, on_store):
    won, abandoned, left = table_of(), table_of(target_score=30), table_of()
    won.wait(40)
    abandoned.play_round()
    abandoned.do(OWNER, c.AbandonGame())
    for player in left.game.seats:
        left.do(player, c.LeaveGame())
    day = now().date() - timedelta(days=2)
    late = datetime.combine(day, time(23), UTC)
    tables = finished(won), abandoned, left, Table(1, start=False), table_of()
    ids = [await put(store, str(n), table, late) for n, table in enumerate(tables)]
    await put(store, "quiet", Table(1, start=False, lobby_seconds=1), late - timedelta(days=40))
    await cli_json("fork", ids[-1], *on_store)

    for zone, its_day in ("UTC", day), ("Asia/Tokyo", day + timedelta(days=1)):
        stats = await cli_json("stats", "--time-zone", zone, *on_store)
        assert len(stats["days"]) == 30
        assert {x["date"]: x["games"] for x in stats["days"] if x["games"]} == {str(its_day): 5}
    assert stats["outcomes"] == {
        "finished": 1,
        "abandoned": 1,
        "deserted": 1,
        "never_started": 0,
        "unfinished": 2,
    }
    assert stats["abandonment"] == {"share": pytest.approx(2 / 3), "by_round": [1, 1]}
    waits = {one["name"]: one for one in stats["phases"] + stats["services"]}
    assert list(waits) == ["lobby", "clue", "submit", "vote", "game", "deck", "scoring"]
    assert waits["clue"]["count"] == stats["rounds"] == won.game.round + 1
    assert waits["clue"]["p99"] == pytest.approx(40, rel=0.05)
    assert waits["clue"]["median"] < 0.001
    assert (await cli_json("stats", "--days", 60, *on_store))["games"] == 6

    shown = (await cli("stats", "--days", 365, *on_store)).stdout
    assert "6 games" in shown and "█" in shown and "66.7% of the games played" in shown
    assert "No games match" in (await cli("stats", "--adapter", "none", *on_store)).stderr


def test_a_card_stands_out_by_how_sure_the_difference_is():
    told = [(f"usual{n}", finders, 4) for n in range(20) for finders in (1, 2, 3, 2, 2)]
    told += [("hard", 0, 4)] * 9 + [("easy", 4, 4)] * 9 + [("once", 0, 4)]
    told += [("harder than most", finders, 4) for finders in (1, 1, 2, 2, 2)]
    game = Figures(rows_of(summary_of(table_of()))[0].game, {}, told)
    cards = add_up([game], [date(2030, 1, 1)], NOON, UTC).cards
    assert [(x.card, x.found, x.nobody, x.beyond_chance) for x in cards.seldom] == [
        ("hard", 0, 9, True),
        ("harder than most", 0.4, 0, False),
    ]
    easy, *others = cards.often
    assert (easy.card, easy.told, easy.everyone, easy.beyond_chance) == ("easy", 9, 9, True)
    assert not any(card.beyond_chance for card in others)

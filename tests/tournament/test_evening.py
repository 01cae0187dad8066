"""An evening in a room, from the command line, on the real service."""

import asyncio
import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

import aiohttp
import pytest
from click.testing import CliRunner

from dixit_cli.main import main
from dixit_client import Client
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_views as v
from dixit_schemas.tournament_setup import Needs
from dixit_tournament import store
from tests.support.hosts import Stack
from tests.support.tournaments import Event
from tests.support.waiting import PATIENCE, eventually

ROSTER = "Name,Apart\n" + "".join(f"N{n} Lee,{'Lee' * (n < 3)}\n" for n in range(8))


@pytest.fixture(scope="module")
def stack(host, tmp_path_factory):
    with closing(Stack(host.nats, tmp_path_factory.mktemp("evening"), ("tournament",))) as stack:
        yield stack


@pytest.fixture
def event(stack, nc):
    return Event(Client.on(nc, "web", patience=PATIENCE).tournaments)


@pytest.fixture
def cli(stack, tmp_path):
    def run(*arguments, fails=False):
        words = ["tournament", *arguments, "--nats", stack.nats.url, "--data", tmp_path]
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.stdout if "--json" in arguments else result.output

    return lambda *arguments, **options: asyncio.to_thread(run, *arguments, **options)


async def test_an_evening_is_seated_scored_and_put_right_from_the_command_line(cli, tmp_path):
    (roster := tmp_path / "roster.csv").write_text(ROSTER)
    options = "--in-person", "--table-size=4", "--rounds=1", "--finish=none"
    id = json.loads(await cli("create", "Night", roster, *options, "--json"))["tournament"]
    await cli("edit", id, "N7 Lee", "--fixed-table=2")
    roster.write_text(ROSTER.replace("N5 Lee,", "N5 Lee,Roy"))
    assert "'N5 Lee' is in already, with another 'Apart'" in await cli(
        "add", id, "--roster", roster
    )
    assert "3 people for 2 tables, so the nearest is 2 at a table" in await cli("seat", id)

    async def tables():
        rows = json.loads(await cli("tables", id, "--json"))["rows"]
        return [[seat["name"] for seat in row["seats"]] for row in rows]

    mover = (await tables())[0][0]
    assert "N7 Lee is at table 1" in await cli("swap", id, mover, "n7 lee")
    await cli("start", id), await cli("take-back", id), await cli("start", id)
    one, two = await tables()
    assert one[0] == "N7 Lee"

    def typed(names, *points):
        return [f"{name.split()[0]}={x}" for name, x in zip(names, points, strict=False)]

    assert "are missing" in await cli("result", id, 1, *typed(one, 9, 8, 7), fails=True)
    assert "is not at table 1" in await cli("result", id, 1, *typed(two, 9, 8, 7, 6), fails=True)
    assert "NAME=POINTS" in await cli("result", id, 1, "Ann=2.5", fails=True)
    assert "unlikely" in await cli("result", id, 1, *typed(one, 52, 19, 18, "no-show"))
    assert {"UNLIKELY", "MISSING"} <= set((await cli("results", id)).split())
    assert "--with-results" in await cli("take-back", id, fails=True)
    assert "Round 1 is finished" in await cli("result", id, 2, *typed(two, 20, 19, 18, 17))
    await cli("result", id, 1, *typed(one, 15, 19, 18, "no-show"), "--reason=Misread")
    rows = {row["name"]: row for row in json.loads(await cli("standings", id, "--json"))["rows"]}
    assert [rows[name]["points"] for name in one] == [33.33, 100, 66.67, 0]
    assert "Result corrected" in await cli("history", id, "--find=N7")
    assert "/score#token=" in await cli("helper", id, "Sam", "--scorekeeper")


async def test_the_first_round_starts_at_its_time_though_the_service_restarted(
    event, stack, cli, host, nc
):
    await event.create(in_person=True)
    year = datetime.now(UTC).year + 1
    await cli("set", event.id, f"--start-at={year}-07-01 9:30", "--time-zone=Asia/Kolkata")
    async with aiohttp.ClientSession(host.url) as http:
        answer = await http.get(
            f"/api/tournaments/{event.id}/rounds.ics", headers={"Accept-Language": "en"}
        )
        assert answer.content_type == "text/calendar"
        assert f"DTSTART:{year}0701T040000Z" in await answer.text()
    await event.send(c.ChangeSetup(starts=(datetime.now(UTC) + timedelta(seconds=2),)))
    stack.kill("tournament")
    stack.start("tournament")

    async def begun():
        # From the log: asking the service would wake the tournament.
        return (await store.load(nc, event.id)).rounds

    await eventually(begun)


async def test_a_mixed_round_that_is_taken_back_stops_its_game_and_gets_a_new_one(event, client):
    await event.create(in_person=True)
    away = [c.NewEntrant(f"Away {n}", needs=Needs(in_person=False)) for n in range(4)]
    await event.send(c.AddEntrants(tuple(away)))

    async def start():
        await event.send(c.StartRound(1))
        return await event.tables(lambda table: table.in_person or table.phase == "clue")

    async def taken_back():
        return not (await event.service.read(event.id, v.TournamentView)).round

    box, first = await start()
    assert (box.game, len(box.slip)) == (None, 20)
    assert (await event.service.read(event.id, v.TablesPage)).rows[0].slip is None
    await event.send(c.TakeBackRound(1))
    await eventually(taken_back)
    assert (await client.view(first.game)).phase == "ended"
    box, second = await start()
    assert second.game != first.game
    await (await event.party(client, second)).finish()
    await event.send(c.EnterResult(1, 1, {x.name: 20 - n for n, x in enumerate(box.seats)}))
    assert all(len(row.games) == 1 for row in (await event.ended()).values())

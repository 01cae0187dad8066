"""The real service, on the shared host."""

import asyncio
import csv
import io
import json
from contextlib import closing

import aiohttp
import pytest
from click.testing import CliRunner

from dixit_bus.store.game_log import GameLog
from dixit_bus.store.policy import write_policy
from dixit_cli.main import main
from dixit_client import Client, RefusedError, new_token
from dixit_operator.verify.check import verify
from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_views as v
from dixit_schemas.ids import key_of
from dixit_schemas.policy import Policy
from dixit_schemas.tournament_events import TableFinished, TableOpened
from dixit_schemas.tournament_setup import MOST_ENTRANTS
from dixit_tournament import store
from infra.bench.tournament import check
from tests.support.command import Command
from tests.support.going_back import go_back
from tests.support.hosts import Stack, held_by_each
from tests.support.tournaments import UNTIMED, Event
from tests.support.waiting import PATIENCE, eventually


@pytest.fixture(scope="module")
def stack(host, tmp_path_factory):
    variables = {"DIXIT_BOT_MODEL": "off", "DIXIT_BOT_PACE": 0}
    folder = tmp_path_factory.mktemp("tournaments")
    with closing(Stack(host.nats, folder, ("tournament", "bots"), **variables)) as stack:
        yield stack


@pytest.fixture
def service(stack, nc):
    return Client.on(nc, "web", patience=PATIENCE).tournaments


@pytest.fixture
def event(service):
    return Event(service)


async def refusal(call):
    with pytest.raises(RefusedError) as raised:
        await call
    return raised.value.code


async def test_a_table_that_ends_while_the_service_is_dead_is_recorded_unasked(
    event, stack, client, nc
):
    await event.create()
    await event.send(c.StartRound())
    party = await event.party(client, *await event.tables())
    assert await store.ended_at(nc, event.id) is None
    stack.kill("tournament")
    last = await party.finish()
    await store.Running(nc).set(event.id, False)
    await store.reindex(nc)
    stack.start("tournament")
    await eventually(lambda: store.ended_at(nc, event.id))
    rows = await event.ended()
    assert all(rows[p.name].games[0].game_points == p.score for p in last.players)

    async def left_the_index():
        return event.id not in await store.Running(nc).ids()

    await eventually(left_the_index)


async def test_kills_and_a_second_instance_neither_double_a_table_nor_miss_a_result(
    event, stack, nc
):
    await event.create(0, 41, rounds=2, finish="final", format="swiss", break_seconds=0)
    log = store.TournamentLog(nc)

    async def kill_at_the_first(subject):
        heard = await nc.subscribe(subject)
        await event.send(c.StartRound())
        await heard.next_msg(PATIENCE)
        stack.kill("tournament")
        await heard.unsubscribe()

    # The first table has been asked for, and nothing about it is in the tournament's log.
    await kill_at_the_first("dixit.api.tournament.create")
    stack.start("tournament")
    stack.start("tournament", "second")
    await event.send(c.ChangeSetup(auto_start=True))
    await event.ended()
    stack.kill("second")

    outcome = await check(nc, event.id, 41, 2)
    assert (outcome.faults, outcome.games) == ([], 21)
    events = [x for stored in await log.read(event.id) for x in log.decode(stored).events]
    for kind in (TableOpened, TableFinished):
        assert sum(isinstance(x, kind) for x in events) == 21

    await event.send(c.CorrectResult("Bot 0", 1, 99, "To show that the check can fail"))
    assert (await check(nc, event.id, 41, 2)).faults


async def test_two_instances_divide_the_tournaments_and_one_takes_over(service, stack, client, nc):
    (earlier,) = await held_by_each(nc, "tournament", 1)
    stack.start("tournament", "second")
    events = [await Event(service).create() for _ in range(20)]
    for event in events:
        await event.send(c.StartRound())

    async def divided():
        # Only the instance that runs a round knows how its tables stand, so each must be reached.
        await asyncio.gather(*(event.tables() for event in events))
        held = await held_by_each(nc, "tournament", 2)
        return min(held) > 0 and len(events) <= sum(held) <= earlier + len(events)

    await eventually(divided, "the instances to divide the tournaments")
    parties = [await event.party(client, *await event.tables()) for event in events]
    stack.kill("second")
    await asyncio.gather(*(party.finish() for party in parties))
    for event in events:
        assert len(await event.ended()) == 4


async def test_a_pause_and_the_time_limit_reach_every_table(event, client):
    await event.create(8, round_seconds=3_600)
    await event.send(c.StartRound())
    first, second = await event.tables()
    await event.send(c.DirectTable(1, 2, game.PauseGame()))
    await event.send(c.PauseTournament())
    await event.tables(lambda table: table.state == "paused")
    await event.send(c.ResumeTournament())
    await event.send(c.CallTime())
    await event.tables(lambda x: x.last_turn and (x.state == "paused") == (x.table == 2))
    last = await (await event.party(client, first)).finish()
    assert (last.ending, last.round) == ("called", 1)
    await event.send(c.EndTournament())
    assert len(await event.ended()) == 8
    assert (await client.view(second.game)).ending == "abandoned"


async def test_the_time_limit_is_called_unasked(event):
    await event.create(round_seconds=1)
    await event.send(c.StartRound())
    await event.tables(lambda table: table.last_turn)
    await event.send(c.DirectTable(1, 1, game.EndWait(1, "clue")))
    assert sum(row.games[0].no_show for row in (await event.ended()).values()) == 1


async def test_a_bot_plays_for_a_no_show_who_is_placed_last(event):
    await event.create(1, 3, **dict.fromkeys(UNTIMED, 1))
    await event.send(c.StartRound())
    dan = (await event.ended())["Dan"]
    assert (dan.rank, dan.points, dan.games[0].no_show) == (4, 0, True)


async def test_a_reissued_link_and_a_removal_take_effect_at_the_table(event, client):
    await event.create()
    await event.send(c.StartRound())
    (table,), old = await event.tables(), await event.tokens()
    assert (await client.view(table.game, event.token)).hand == ()
    assert await refusal(client.send(table.game, game.PauseGame(), old["Dan"])) == "not_owner"
    hand = (await client.view(table.game, old["Dan"])).hand
    await event.send(c.ReissueLink("dan"))
    await event.send(c.Withdraw("Ruby"))
    new = await event.tokens()
    assert new | {"Dan": old["Dan"]} == old

    async def moved():
        views = [await client.view(table.game, t) for t in (new["Dan"], old["Dan"], old["Ruby"])]
        return [view.hand for view in views] == [hand, (), ()]

    await eventually(moved)


async def test_an_old_link_is_dead_at_finished_tables_and_a_new_one_brings_nobody_back(
    event, client, nc
):
    await event.create(rounds=2)
    await event.send(c.StartRound())
    (first,), links = await event.tables(), await event.tokens()
    await event.send(c.DirectTable(1, 1, game.AbandonGame()))
    await event.tables(lambda table: table.state == "finished")
    await event.send(c.StartRound())
    (second,) = await event.tables()
    last = second.seats[-1]
    await event.send(c.DirectTable(2, 1, game.MarkAway(last.player)))
    await event.send(c.ReissueLink(last.name))
    new = (await event.tokens())[last.name]
    assert await refusal(client.say(first.game, "Hi", links[last.name])) == "forbidden"
    assert (await client.say(first.game, "Hi", new)).name == last.name
    view = await client.view(second.game, new)
    assert (view.you, view.players[-1].away) == (last.player, "absent")

    phone = new_token()
    await event.service.send(event.id, c.ClaimLink(phone), new)
    assert (await client.view(second.game, new)).hand == ()
    assert len((await client.view(second.game, phone)).hand) == 6

    async def is_seated(wanted):
        return bool((await client.view(second.game, phone)).you) == wanted

    await event.send(c.Withdraw(last.name))
    await eventually(lambda: is_seated(False))
    await event.send(c.CheckIn(last.name))
    await eventually(lambda: is_seated(True))
    await client.send(second.game, game.ReturnToGame(), phone)
    for table in (first, second):
        log = GameLog(nc)
        commits = [log.decode(stored) for stored in await log.read(table.game)]
        deck = [card.id for card in (await client.deck()).cards]
        assert verify(table.game, commits, deck=deck) is None


async def test_sign_ups_are_known_by_their_address_only_at_the_gateway(event, host, nc):
    await event.create(0, sign_up=True)
    async with Client.http(host.url, patience=PATIENCE) as browser:
        for name in ("Zoe", "Łukasz", "Émile"):
            await browser.tournaments.send(event.id, c.SignUp(name), new_token())
    chat, origin = Client.on(nc, "chat").tournaments, c.Origin("127.0.0.1", limited=False)
    await chat.send(event.id, c.SignUp("Max"), new_token(), origin=origin)
    query = c.TournamentQuery(event.token, by_name=True)
    rows = (await event.service.read(event.id, v.EntrantsPage, query)).rows
    counts = [("Émile", 1), ("Łukasz", 2), ("Max", 0), ("Zoe", 3)]
    assert [(row.name, row.same_address) for row in rows] == counts
    assert [row.name for row in await event.rows(v.StandingsPage)] == list(dict(counts))
    await event.send(c.ClearSignUps("Zoe"))
    assert [row.name for row in await event.rows(v.StandingsPage)] == ["Max"]


async def test_the_gateway_says_from_where_a_round_was_started(event, host, nc):
    await event.create()
    async with Client.http(host.url, patience=PATIENCE) as browser:
        await browser.tournaments.send(event.id, c.StartRound(), event.token)
    log = store.TournamentLog(nc)
    stored = [message.data async for message in log.stream.scan(log.subject(event.id))]
    assert any(b'"starter":"' in commit for commit in stored)


async def test_an_adapter_signs_someone_up_and_hears_their_table(event, nc):
    await event.create(3, sign_up=True)
    chat, token = Client.on(nc, "chat").tournaments, new_token()
    await chat.send(event.id, c.SignUp("Zoë", ref="user 7"), token)
    await event.send(c.Announce("Welcome"))
    await event.send(c.StartRound())
    (table,) = await event.tables()
    games = Client.on(nc, "chat")
    view = await games.view(table.game, token)
    assert view.seat_refs == {view.you: "user 7"}
    assert table.game in [summary.game async for summary in games.games()]
    assert (await event.tokens())["Zoë"] is None

    async def has_heard(*texts):
        return tuple(message.text for message in await games.chat(table.game)) == texts

    await event.send(c.Announce("Pizza"))
    await eventually(lambda: has_heard("Welcome", "Pizza"))
    await event.send(c.EndTournament())
    await event.ended()
    await event.send(c.Announce("Goodbye"))
    assert await has_heard("Welcome", "Pizza", "Goodbye")


async def test_a_command_sent_again_gets_its_first_answer(event, service):
    create = c.CreateTournament("Twice", id="once")
    assert await service.create(create, event.token) == await service.create(create, event.token)
    await event.create()
    penalty = c.Penalise("Dan", 10, "Late", id="p")
    assert len({*await asyncio.gather(*(event.send(penalty) for _ in range(3)))}) == 1
    assert await refusal(event.send(c.Penalise("Dan", 20, "Late", id="p"))) == "id_reused"
    assert (await event.rows(v.StandingsPage))[-1].points == -10
    needless = c.ResumeTournament(id="r")
    first = await event.send(needless)
    await event.send(c.PauseTournament())
    assert await event.send(needless) == first
    assert (await service.read(event.id, v.TournamentView)).paused_at


async def test_a_host_with_a_key_asks_for_it_and_a_full_one_keeps_tables_waiting(event, nc):
    await event.create()
    try:
        await write_policy(nc, Policy(create_key=key_of("sesame"), max_bytes=1))

        async def asks():
            try:
                await event.service.create(c.CreateTournament("Open"), new_token())
            except RefusedError as error:
                return error.code == "key_needed"

        await eventually(asks)
        with_key = c.CreateTournament("Open", create_key="sesame")
        assert await refusal(event.service.create(with_key, new_token())) == "host_full"

        async def full():
            try:
                await Client.on(nc, "tests").create(game.CreateGame(), new_token())
            except RefusedError as error:
                return error.code == "host_full"

        await eventually(full)
        await event.send(c.StartRound())
        await event.tables(lambda table: "no room" in (table.trouble or ""))
    finally:
        await write_policy(nc, Policy())

    async def opened():
        # Any direction has the table tried again at once.
        await event.send(c.DirectTable(1, 1, game.ResumeGame()))
        return (await event.rows(v.TablesPage))[0].game

    await eventually(opened)


async def test_the_largest_roster_goes_in_and_its_links_and_standings_come_out(event, host):
    await event.create(0)
    names = [f"{n:05}{'𠀀' * 35}" for n in range(MOST_ENTRANTS)]
    roster = "\n".join(["Name;Mail", *(f"{name};{name[:5]}@example.org" for name in names)])
    path, headers = f"/api/tournaments/{event.id}", {"Authorization": f"Bearer {event.token}"}
    async with aiohttp.ClientSession(host.url) as http:
        assert (await http.post(f"{path}/roster", data=b"name\nAnn")).status == 403
        assert (await http.get(f"{path}/links.csv")).status == 403
        assert (await http.get(f"{path}/entrants")).status == 403
        assert (await http.get(f"{path}/standings?offset=x")).status == 400
        twice = await http.post(f"{path}/roster", data=b"name\nAnn\nann", headers=headers)
        assert "Row 3" in (await twice.json())["message"]
        entered = await http.post(
            f"{path}/roster", data=io.BytesIO(roster.encode()), headers=headers
        )
        assert (await entered.json())["added"] == MOST_ENTRANTS
        links = await (await http.get(f"{path}/links.csv", headers=headers)).text("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(links)))
        assert [row["name"] for row in rows] == names
        assert rows[-1]["Mail"] == "09999@example.org"
        last = {"Authorization": f"Bearer {rows[-1]['link'].rpartition('#token=')[2]}"}
        assert (await (await http.get(path, headers=last)).json())["you"]["name"] == names[-1]

        async def standings():
            """On a busy machine the first answer may be 503."""
            return (await (await http.get(f"{path}/standings.json")).json()).get("rows")

        assert sorted(row["name"] for row in await eventually(standings)) == names


async def test_an_organiser_runs_it_all_from_the_command_line(event, stack, tmp_path):
    def run(*arguments, fails=False):
        words = ["tournament", *map(str, arguments), "--nats", stack.nats.url, "--data", tmp_path]
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result.output if fails else result.stdout

    async def cli(*arguments, **options):
        return await asyncio.to_thread(run, *arguments, **options)

    roster = tmp_path / "roster.csv"
    roster.write_text("name,mail\n=Ann,ann@example.org\n")
    assert "The rounds can be at most 30." in await cli("create", "Open", "--rounds=31", fails=True)
    options = ["--bots=3", "--rounds=1", "--finish=none", "--turns-each=1", "--clue-time=off"]
    created = json.loads(await cli("create", "Open", roster, *options, "--json"))
    id = event.id = created["tournament"]
    event.token = created["token"]
    roster.write_text("name,mail\n=Ann,other@example.org\n")
    again = await cli("add", id, "--roster", roster)
    assert "Row 2 was not taken: '=Ann' is in already, with mail 'ann@example.org'" in again
    assert "looks just like '=Ann'" in await cli("add", id, "=\u0410nn", fails=True)
    assert f"/t/{id}/me#token=" in await cli("add", id, "[bold]Bob")
    assert "has entered" in await cli("add", id, "[BOLD]bob", fails=True)
    assert (await cli("reissue", id, "=ann")).strip() in await cli("links", id)
    await cli("edit", id, "=ann", "--name", "Dev", "--detail", "MAIL=dev@example.org")
    await cli("edit", id, "dev", "--name", "=Ann")
    assert "name,link,mail" in (links := await cli("links", id))
    assert "dev@example.org" in links
    assert "did not sign up" in await cli("clear", id, "=Ann", fails=True)
    await cli("drop", id, "[bold]Bob")
    assert "[bold]Bob   removed" in await cli("entrants", id)
    assert "at 1 table" in await cli("start", id)
    await event.tables(lambda table: table.phase)
    assert "1 of 1 still playing" in await cli("status", id)
    assert "at table 1. No round is left" in await cli("check-in", id, "=Ann")
    number = json.loads(await cli("announce", id, "Pizza", "--json"))["number"]
    assert f"Announcement {number}: Pizza" in await cli("status", id)
    await cli("announce", id, "--withdraw", number)
    assert "Pizza" not in await cli("status", id)
    assert "It is running" in await cli("delete", id, "--yes", fails=True)
    await cli("table", id, 1, "away", "=Ann")
    await event.ended()
    await cli("penalise", id, "Bot 1", "--points=33.33", "--reason=Smug")
    assert "penalty 33.33" in await cli("standings", id)
    await cli("correct", id, "Bot 2", "--round=1", "--points=77", "--reason=Recount")
    assert "Bot 2 77 (corrected), " in await cli("tables", id)
    await cli("disqualify", id, "Bot 2", "--reason=Peeked")
    assert "champion is Bot 2" not in await cli("status", id)
    await cli("reinstate", id, "Bot 2", "--reason=Did not")
    assert "champion is Bot 2" in await cli("status", id)
    await cli("standings", id, tmp_path / "results.csv")
    assert "\n,'=Ann,0.0" in (tmp_path / "results.csv").read_text()
    assert id in await cli("list")
    await cli("delete", id, "--yes")
    assert "no tournament" in await cli("status", id, fails=True)


async def test_stopping_a_table_and_writing_over_a_file_are_never_done_unasked(
    event, host, tmp_path, at_a_terminal
):
    await event.create()
    await event.send(c.StartRound())
    await event.tables(lambda table: table.phase)
    dixit, stop = Command(**host.variables), ("tournament", "table", event.id, 1, "stop")
    assert "will end for good" in await dixit.error(*stop, input="n\n")
    assert [table.state for table in await event.tables()] == ["playing"]
    await dixit(*stop, input="y\n")
    await event.tables(lambda table: table.state != "playing")

    file = tmp_path / "roster.csv"
    for export in "standings", "links":
        file.write_text("Name\nAnn\n")
        assert "add --force" in await dixit.error("tournament", export, event.id, file)
        assert file.read_text() == "Name\nAnn\n"
        await dixit("tournament", export, event.id, file, "--force")
        assert "Ann\n" not in file.read_text()
    assert file.stat().st_mode & 0o777 == 0o600


async def test_a_table_that_went_back_is_scored_by_what_was_played_again(event, client, nc):
    await event.create()
    await event.send(c.StartRound())
    party = await event.party(client, *await event.tables())
    backup = await party.view()
    await party.play_until("clue", round=3)
    await event.tables(lambda table: table.turns_done == 2)
    await go_back(nc, party, backup)
    await event.tables(lambda table: table.turns_done == 0)
    last = await party.finish()
    rows = await event.ended()
    assert all(rows[p.name].games[0].game_points == p.score for p in last.players)


async def test_the_client_gives_the_same_answers_through_the_gateway(service, host):
    async with Client.http(host.url, patience=PATIENCE) as client:
        event = await Event(client.tournaments).create(people=8)
        await event.send(c.StartRound())
        await event.tables()
        query = c.TournamentQuery(event.token, limit=1, find="e", slow_first=True)
        for kind in (v.StandingsPage, v.TablesPage, v.EntrantsPage, v.LinksPage):
            page = await client.tournaments.read_all(event.id, kind, query)
            assert page.rows
            assert page.rows == (await service.read_all(event.id, kind, query)).rows
        assert (await client.tournaments.read(event.id, v.TournamentView, query)).organiser
        assert await refusal(client.tournaments.read("*", v.TournamentView)) == "not_found"


async def test_bots_play_a_party_tournament_but_teams_are_refused(event, client):
    with pytest.raises(RefusedError, match="Tournaments play classic, modern, odyssey, party, not"):
        await event.create(preset="team", table_size=6)
    await event.create(people=0, bots=6, preset="party", table_size=6)
    await event.send(c.StartRound())
    rows, [table] = await event.ended(), await event.tables(lambda table: table.game)
    end = await client.view(table.game)
    assert (end.rules.preset, end.round) == ("party", 6)
    assert all(rows[p.name].games[0].game_points == p.score for p in end.players)

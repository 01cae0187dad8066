import csv
import json
from contextlib import closing
from io import BytesIO, StringIO

import aiohttp
import pytest
from openpyxl import load_workbook

from dixit_bus.clock import now
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store.game_log import GameLog
from dixit_client import Client, RefusedError, new_token
from dixit_club.calls import Clubs
from dixit_club.store import ClubLog
from dixit_operator.maintenance.delete import delete_game
from dixit_schemas import club_commands as c
from dixit_schemas import club_views as v
from dixit_schemas import commands as game
from dixit_schemas import tournament_commands as tc
from dixit_schemas.tournament_views import TablesPage
from dixit_tournament import store as tournaments
from tests.contract.documents import closed, load, validator
from tests.support.command import Command
from tests.support.hosts import Stack
from tests.support.nats import start_nats
from tests.support.tournaments import Event
from tests.support.waiting import PATIENCE

POINTS = {"Dan": 9, "Ruby": 7, "Chris": 5, "Kevin": 3}


@pytest.fixture(scope="module")
def stack(host, tmp_path_factory):
    with closing(Stack(host.nats, tmp_path_factory.mktemp("clubs"), ("tournament", "club"))) as it:
        yield it


class Club:
    def __init__(self, nc):
        self.service, self.token = Clubs(nc, "tests", PATIENCE), new_token()
        self.client = Client.on(nc, "tests", patience=PATIENCE)

    async def send(self, command):
        return await self.service.send(self.id, command, self.token)

    async def read(self, kind, **query):
        return await self.service.read(self.id, kind, c.ClubQuery(self.token, **query))

    async def evening(self, **setup):
        event = await Event(self.client.tournaments).create(**setup)
        await self.send(c.AddEvening(event.id, event.token))
        await event.send(tc.StartRound())
        return event

    async def everything(self):
        lists = v.MembersPage, v.SeasonPage, v.EveningsPage, v.ClubGamesPage
        return [*[await self.read(x) for x in lists], await self.read(v.MemberView, member="Dan")]

    async def season(self):
        return [row.name for row in (await self.read(v.SeasonPage)).rows]


@pytest.fixture
async def club(stack, nc):
    club = Club(nc)
    club.id = (await club.service.create(c.CreateClub("Tuesdays"), club.token)).club
    return club


@pytest.fixture
def dixit(stack):
    return Command(**stack.variables)


async def play_with_only_ruby_finding(party):
    """When she tells, nobody finds her card."""
    while not (view := await party.play_until("clue")).ending:
        told = (await party.view(view.storyteller)).hand[0]
        await party.move(view.storyteller)
        for voter in (await party.play_until("vote")).awaited:
            choices = (await party.view(voter)).choices
            ruby = next(x.id for x in view.players if x.name == "Ruby")
            card = next(card for card in choices if (card == told) == (voter == ruby))
            await party.send(voter, game.CastVote(view.round, card))


async def test_a_clubs_history_covers_the_archive_and_outlasts_its_games_and_tournaments(
    club, stack, nc, dixit
):
    event = await club.evening()
    [table] = await event.tables()
    await club.read(v.ClubView)
    stack.kill("club")
    await play_with_only_ruby_finding(await event.party(club.client, table))
    await event.ended()
    assert await GameLog(nc).move_to_archive(table.game)
    stack.start("club")

    dan = await club.read(v.MemberView, member="dan")
    understood = [(x.name, x.found, x.clues) for x in dan.understood_by]
    assert understood == [("Ruby", 1, 1), ("Chris", 0, 1), ("Kevin", 0, 1)]
    await delete_game(nc, table.game, now())
    await event.send(tc.CorrectResult("Kevin", 1, 99, "misread"))
    assert (await club.season())[0] == "Kevin"
    assert (await club.read(v.MemberView, member="dan")).understood_by == dan.understood_by

    before = await club.everything()
    await tournaments.delete(nc, event.id)
    await dixit("rebuild")
    assert await club.everything() == before


async def test_a_backup_holds_the_club_and_its_links_and_it_goes_on_after_a_restore(
    club, dixit, tmp_path
):
    event = await club.evening(in_person=True)
    await event.send(tc.EnterResult(1, 1, POINTS))
    before, link = await club.everything(), (await club.read(v.ClubView)).link
    assert "club" in (await dixit("backup", tmp_path / "backup.gz")).output
    with closing(start_nats(tmp_path / "nats")) as nats:
        await Command(DIXIT_NATS=nats.url, DIXIT_DATA=tmp_path)("restore", tmp_path / "backup.gz")
        with closing(Stack(nats, tmp_path, ("tournament", "club"))):
            async with connected(Server(nats.url)) as nc:
                again = Club(nc)
                again.id, again.token, event.service = club.id, link, again.client.tournaments
                assert await again.everything() == before
                await event.send(tc.EnterResult(1, 1, POINTS | {"Kevin": 30}, "misread"))
                assert await again.season() == ["Kevin", "Dan", "Ruby", "Chris"]


async def test_two_instances_record_each_result_once(club, stack, nc):
    stack.start("club", "second")
    try:
        await Clubs(nc, "tests", PATIENCE).read(club.id, v.ClubView, c.ClubQuery(club.token))
        event = await club.evening(in_person=True, rounds=3)
        for round in (1, 2, 3):
            await event.send(tc.EnterResult(round, 1, POINTS))
            assert (await club.read(v.ClubView)).games == round
            if round < 3:
                await event.send(tc.StartRound())
    finally:
        stack.kill("second")
    logged = b"".join(stored.data for stored in await ClubLog(nc).read(club.id))
    assert (logged.count(b"GameRecorded"), logged.count(b"MemberAdded")) == (3, 4)


async def test_a_retry_gets_its_first_answer_and_a_strangers_tournament_cannot_be_counted(club):
    adding = c.AddMembers((c.Person("Ana"),), id="once")
    assert await club.send(adding) == await club.send(adding) == v.ClubAccepted(club.id, 3, added=1)
    event = await Event(club.client.tournaments).create()
    for token in (None, club.token):
        with pytest.raises(RefusedError, match="tournament's organisers"):
            await club.send(c.AddEvening(event.id, token))


async def test_over_http_only_the_link_sees_a_club_and_never_an_address(club, host):
    event = await club.evening(in_person=True)
    await event.send(tc.EnterResult(1, 1, POINTS))
    link, schemas = (await club.read(v.ClubView)).link, closed(load("messages.schema.json"))
    paths = ["", "/members", "/members/Dan", "/season", "/evenings", f"/evenings/{event.id}"]
    paths += ["/games", "/games.csv", "/members.xlsx", "/season.json", "/evenings.csv"]
    roster = "Name;Mail\nDan;dan@example.org\n=1+1;x@example.org\nRubie;ruby@example.org\n"
    async with aiohttp.ClientSession(host.url) as http:

        async def ask(path, token, data=None):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            method, url = "POST" if data else "GET", f"/api/clubs/{club.id}{path}"
            async with http.request(method, url, headers=headers, data=data) as response:
                return response.status, await response.read()

        assert json.loads((await ask("/roster", club.token, roster))[1])["added"] == 2
        assert (await ask("/roster", club.token, "no header"))[0] == 400
        answers = {path: await ask(path, link) for path in paths}
        for path, (status, body) in answers.items():
            assert (status, b"example" in body) == (200, False)
            assert [(await ask(path, x))[0] for x in (None, event.token)] == [403, 403]
            if "." not in path:
                answer = json.loads(body)
                validator(schemas, schemas["$defs"][answer["type"]]).validate(answer)
        renaming = '{"type": "RenameClub", "name": "Mine"}'
        for path, data in ("/questions", None), ("/roster", roster), ("/commands", renaming):
            assert (await ask(path, link, data))[0] == 403
        await club.send(c.ReplaceClubLink())
        assert (await ask("", link))[0] == 403

    assert json.loads(answers[""][1])["link"] is None
    seats = csv.DictReader(StringIO(answers["/games.csv"][1].decode("utf-8-sig")))
    assert {seat["name"]: int(seat["points"]) for seat in seats} == POINTS
    cells = [row[1] for row in load_workbook(BytesIO(answers["/members.xlsx"][1])).active]
    assert [x.value for x in cells] == ["name", *POINTS, "=1+1", "Rubie"]
    assert {x.data_type for x in cells} == {"s"}


async def test_a_club_from_the_command_line(stack, nc, dixit, tmp_path):
    names = [f"Player {letter * 3}" for letter in "ABCDEFGH"]
    (roster := tmp_path / "roster.csv").write_text("\n".join(["Name", *names]))
    club = (await dixit.json("club", "create", "Tuesdays", roster, "--best", 1))["club"]

    async def evening():
        event = await Event(Client.on(nc, "tests", patience=PATIENCE).tournaments).create(
            people=0, in_person=True
        )
        await dixit("club", "enter", club, event.id, "--all")
        await dixit("club", "seed", club, event.id)
        await event.send(tc.StartRound())
        return event, [[x.name for x in table.seats] for table in await event.rows(TablesPage)]

    first, tables = await evening()
    for table, seats in enumerate(tables, 1):
        await first.send(tc.EnterResult(1, table, {x: n + 1 for n, x in enumerate(seats)}))
    rated = {x["name"]: x["rating"] for x in (await dixit.json("club", "members", club))["rows"]}
    second, seeded = await evening()
    one, other = (sorted(map(rated.get, seats)) for seats in seeded)
    assert one == other

    assert (
        "may be in the club twice"
        in (await dixit("club", "add", club, "--name", "Player AA")).output
    )
    assert "the same as Player AAA (1 game)" in (await dixit("club", "questions", club)).output
    for words in (
        ("merge", club, "player aa", "Player AAA"),
        ("unmerge", club, "Player AA"),
        ("confirm", club, "Player AA"),
        ("match", club, second.id, "Player BBB", "Player AA"),
        ("remove-evening", club, second.id),
        ("rename-member", club, "Player AA", "Zed"),
        ("remove", club, "Zed"),
        ("start-season", club, "Winter"),
        ("set-season", club, 2, "--best", 3),
        ("move-evening", club, first.id, 2),
        ("season", club, tmp_path / "season.xlsx"),
    ):
        await dixit("club", *words)
    rows = list(load_workbook(tmp_path / "season.xlsx").active.values)
    assert {row[1] for row in rows if row[2] == 100} == {seats[-1] for seats in tables}
    for words in ("season",), ("games",), ("evening", first.id), ("member", "player aaa"):
        assert "Player AAA" in (await dixit("club", words[0], club, *words[1:])).output
    assert "8 members, 1 evening, 2 games" in (await dixit("club", "status", club)).output
    assert club in (await dixit("club", "list")).output
    await dixit("club", "delete", club, "--yes")
    assert "no club with that id" in await dixit.error("club", "status", club)

"""What a real host takes and sends is what the documents say, with no field left undescribed."""

import json
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from typing import get_args

import msgspec
import nats

from dixit_client import new_token
from dixit_schemas import commands as c
from dixit_schemas import events as e
from dixit_schemas.ids import key_of
from tests.contract.documents import AsyncApi, closed, load, validator
from tests.contract.playing import move_for
from tests.deck.making import plain_colour, zipped
from tests.operator.tables import party_round
from tests.support.command import Command
from tests.support.party import NAMES
from tests.support.table import CHRIS, DAN, EVA, GAME, KEVIN, OWNER, RUBY, Table
from tests.support.waiting import PATIENCE, eventually

LONG_AGO = "2020-01-01T00:00:00Z"
SETUP = {"finish": "none", "starts": [(datetime.now(UTC) + timedelta(days=7)).isoformat()]}
TOURNAMENT = {"type": "CreateTournament", "name": "Spring Open", "setup": SETUP}
CLUB = {"type": "CreateClub", "name": "Tuesday Dixit"}
RULES = {"target_score": 6, "vote_seconds": 3600}


async def play_to_the_end(view_of, send):
    """`view_of(token)` and `send(token, **command)` are one way of reaching a game."""
    tokens = [new_token() for _ in range(4)]
    for token, name in zip(tokens, NAMES, strict=False):
        await send(token, type="JoinGame", name=name, ref=f"user {name}")
    assert (await send(tokens[0], type="StartGame"))["code"] == "not_owner"
    await send(None, type="StartGame")

    async def end():
        for token in tokens:
            view = await view_of(token)
            if move := move_for(view):
                assert (await send(token, **move))["type"] == "Accepted"
        return view["ending"] and view

    view = await eventually(end)
    assert "rematch" in await send(tokens[0], type="Rematch")
    return view


async def hold_a_tournament(ask):
    token, entrants = new_token(), [{"name": name} for name in NAMES[:4]]
    created = await ask("tournament.create", command=TOURNAMENT, token=token)
    id, answers = created["tournament"], []
    for command in ({"type": "AddEntrants", "entrants": entrants}, {"type": "StartRound"}):
        answers.append(await ask(f"tournament.command.{id}", command=command, token=token))
    for what in ("view", "standings", "tables", "entrants", "links", "history"):
        answers.append(await ask(f"tournament.{what}.{id}", token=token))
    return answers + await count_for_a_club(ask, id, token)


async def count_for_a_club(ask, tournament, organiser):
    token = new_token()
    id = (await ask("club.create", command=CLUB, token=token))["club"]
    commands = [
        {"type": "AddMembers", "people": [{"name": "Ana Silva"}, {"name": "Silva Ana"}]},
        {"type": "AddEvening", "tournament": tournament, "organiser": organiser},
    ]
    answers = [await ask(f"club.command.{id}", command=x, token=token) for x in commands]
    [member, *_] = (await ask(f"club.members.{id}", token=token))["rows"]
    answers.append(await ask(f"club.member.{id}", token=token, member=member["member"]))
    answers.append(await ask(f"club.evening.{id}", token=token, tournament=tournament))
    for what in ("view", "season", "evenings", "games", "questions"):
        answers.append(await ask(f"club.{what}.{id}", token=token))
    return answers


async def make_decks_over_http(http):
    token, picture = new_token(), plain_colour(0)
    draft = (await http.get("/api/uploads", token))["draft"]
    sent = await http.upload(
        "/api/uploads", token, "application/octet-stream", picture, file="a.png"
    )
    turned = await http.post(
        "/api/uploads/turn", token, source=sent["cards"][0]["source"], degrees=90
    )
    await http.get(f"/api/uploads/{draft}/{turned['card']}")
    table = {"file": "captions.csv", "data": b64encode(b"file,caption\na,Blue").decode()}
    [words] = (await http.post("/api/uploads/captions", token, **table, pictures=["a.png"]))[
        "cards"
    ]
    await http.post("/api/uploads/deck", token, name="One", cards=[words | {"id": turned["card"]}])
    files = zipped({"a.png": picture, "b.txt": b""})
    made = await http.upload("/api/decks", token, "application/zip", files, name="Two")
    await http.upload(f"/api/decks/{made['deck']}/delete", token, "application/json", None)


async def hold_a_tournament_over_http(http):
    token = new_token()
    created = await http.post("/api/tournaments", token, **TOURNAMENT)
    path, roster = f"/api/tournaments/{created['tournament']}", "\n".join(["Name", *NAMES[:4]])
    await http.upload(f"{path}/roster", token, "text/csv", roster, filename="roster.csv")
    await http.get(f"{path}/rounds.ics")
    for command in ("StartRound", "EndTournament"):
        await http.post(f"{path}/commands", token, type=command)

    async def ended():
        return (await http.get(path, token))["phase"] == "ended"

    await eventually(ended)
    for page in ("standings", "tables", "entrants", "links", "history"):
        assert (await http.get(f"{path}/{page}", token, limit=2))["rows"]
    for file in ("standings.csv", "standings.json", "links.xlsx"):
        await http.get(f"{path}/{file}", token)
    await count_for_a_club_over_http(http, created["tournament"], token)


async def count_for_a_club_over_http(http, tournament, organiser):
    token = new_token()
    path = f"/api/clubs/{(await http.post('/api/clubs', token, **CLUB))['club']}"
    await http.upload(f"{path}/roster", token, "text/csv", "Name\nAna Silva\nSilva Ana")
    evening = {"type": "AddEvening", "tournament": tournament, "organiser": organiser}
    await http.post(f"{path}/commands", token, **evening)
    [member, *_] = (await http.get(f"{path}/members", token))["rows"]
    pages = ("season", "evenings", "games", "questions")
    files = ("members.csv", "season.xlsx", "evenings.json", "games.csv")
    for part in (f"members/{member['member']}", f"evenings/{tournament}", *pages, *files):
        await http.get(f"{path}/{part}", token)
    await http.get(path, token)


async def test_a_whole_game_and_a_tournament_over_nats_fit_the_asyncapi_document(
    up, python_adapter
):
    contract, owner, heard = AsyncApi(), new_token(), []
    nc = await nats.connect(
        python_adapter["nats"], user="python", password=python_adapter["secret"]
    )

    async def ask(what, **request):
        subject = f"dixit.api.python.{what}"
        reply = json.loads((await nc.request(subject, json.dumps(request).encode(), PATIENCE)).data)
        contract.check("receive", subject, request, reply)
        return reply

    async def hear(message):
        heard.append((message.subject, json.loads(message.data)))

    try:
        await nc.subscribe("dixit.feed.python.>", cb=hear)
        create = {"type": "CreateGame", "rules": RULES, "ref": "thread 12"}
        game = (await ask("create", command=create, token=owner))["game"]
        view = await play_to_the_end(
            lambda token: ask(f"view.{game}", token=token),
            lambda token, **command: ask(f"command.{game}", command=command, token=token or owner),
        )
        answers = [
            await ask(f"events.{game}", after=0),
            await ask(f"say.{game}", text="Well played", name="Fay"),
            await ask(f"chat.{game}"),
            await ask("games", ended_since=LONG_AGO),
            await ask("decks"),
            await ask("deck", deck=view["deck"]),
            await ask("picture", deck=view["deck"], card=view["hand"][0]),
            await ask("health.game"),
            await ask("present"),
            *await hold_a_tournament(ask),
        ]
        await eventually(lambda: any(message["type"] == "ChatMessage" for _, message in heard))
        doomed = (await ask("create", command=create, token=new_token()))["game"]
        await Command(DIXIT_NATS=None, **up.variables)("delete", doomed, "--yes")
        await eventually(lambda: any(message["type"] == "GameDeleted" for _, message in heard))
    finally:
        await nc.close()
    assert "Refused" not in {answer["type"] for answer in answers}
    for subject, message in heard:
        contract.check("send", subject, message)
    assert contract.used == {
        name for name in contract.document["operations"] if "Socket" not in name
    }


async def test_a_whole_game_and_a_tournament_over_http_fit_the_openapi_document(
    http, python_adapter
):
    assert (await http.get("/api/games"))["code"] == "bad_credentials"
    http.session.headers["Dixit-Adapter"] = python_adapter["credentials"]
    created = await http.post("/api/games", None, type="CreateGame", rules=RULES)
    path, owner = f"/api/games/{created['game']}", created["token"]
    view = await play_to_the_end(
        lambda token: http.get(path, token),
        lambda token, **command: http.post(f"{path}/commands", token or owner, **command),
    )
    deck = f"/api/decks/{view['deck']}"
    await http.post(f"{path}/chat", None, text="Well played", name="Fay")
    await http.get("/api/games", ended_since=LONG_AGO)
    await http.get(f"{deck}/sheet", cards=view["hand"][0], numbers="7")
    for part in ("events", "chat", "record"):
        await http.get(f"{path}/{part}")
    await http.post("/api/adapter/present", None)
    await http.get(deck)
    await http.get(f"{deck}/cards/{view['hand'][0]}")
    await hold_a_tournament_over_http(http)
    await make_decks_over_http(http)
    paths = http.document["paths"]
    for fixed in (p for p in paths if "{" not in p and "get" in paths[p]):
        await http.get(fixed)
    assert http.used == {route["operationId"] for p in paths.values() for route in p.values()}


class Socket:
    """`heard` holds the types that have arrived, each checked against the document."""

    def __init__(self, ws, path):
        self._ws, self._path, self._contract = ws, path, AsyncApi()
        self.heard = set()

    async def send(self, **message):
        self._contract.check("receive", self._path, message)
        await self._ws.send_json(message)

    async def until(self, condition):
        while True:
            message = await self._ws.receive_json(timeout=PATIENCE)
            self._contract.check("send", self._path, message)
            self.heard.add(message["type"])
            if condition(message):
                return

    async def until_heard(self, *types):
        if not self.heard.issuperset(types):
            await self.until(lambda _: self.heard.issuperset(types))


async def test_both_sockets_fit_the_asyncapi_document(http, python_adapter):
    async def connect(path):
        return Socket(await http.session.ws_connect(http.url + path), path)

    feed = await connect("/api/feed")
    await feed.send(type="Follow", credentials=python_adapter["credentials"])
    await feed.until_heard("CaughtUp")

    http.session.headers["Dixit-Adapter"] = python_adapter["credentials"]
    owner = new_token()
    game = (await http.post("/api/games", owner, type="CreateGame", rules=RULES))["game"]
    table = await connect(f"/api/games/{game}/socket")
    await table.send(type="Hello", token=owner, chat_after=0)
    brief = await connect(f"/api/games/{game}/socket")
    await brief.send(type="Hello", changes=True)
    await brief.until_heard("Update")
    await table.send(type="Send", command={"type": "JoinGame", "id": "1", "name": "Dan"})
    await brief.until(lambda message: message["type"] == "Update")
    await table.send(type="Send", command={"type": "StartGame", "id": "2"})
    await table.send(type="Say", id="3", text="Anyone?")
    await table.send(type="Send", command={"type": "AbandonGame", "id": "4"})
    await table.until(lambda message: message["type"] == "Update" and message["view"]["ending"])
    await table.send(type="Ping")
    await table.until_heard("Reply", "ChatMessage", "Pong")
    await brief.until_heard("Changes")

    await feed.until(lambda message: message.get("game") == game)
    await feed.send(type="Ping")
    await feed.until_heard("Pong")

    nowhere = await connect("/api/games/000000000000/socket")
    await nowhere.send(type="Hello")
    await nowhere.until_heard("Refused")


def eventful_game():
    table = Table(5, start=False, owner=OWNER, clue_seconds=60)
    table.do(OWNER, c.ChangeRules())
    table.do(OWNER, c.StartGame())
    table.miss_deadline()
    table.tell()
    table.do(OWNER, c.EndWait())
    for voter in table.game.awaited:
        table.vote(voter, RUBY)
    table.do(RUBY, c.Explain(1, "That is why."))
    table.do(KEVIN, c.LeaveGame())
    table.do(KEVIN, c.ReturnToGame())
    for command in (c.PauseGame(), c.ResumeGame(), c.CallLastRound()):
        table.do(OWNER, command)
    table.do(EVA, c.OfferSeat(EVA, "ticket"))
    table.do(EVA, c.TakeSeat("ticket", "Eve"))
    table.do(OWNER, c.LeaveGame())
    table._commit(
        "operator", [e.GameForked(GAME, key_of(DAN), {p: key_of(p) for p in table.scores})]
    )
    table.play_round()
    table.do(CHRIS, c.Rematch())
    table._commit("game", [e.NothingChanged()])
    return table


def test_every_kind_of_event_fits_its_schema_in_the_log_and_in_public():
    table, party = eventful_game(), party_round()
    assert set(map(type, table.events + party.events)) == set(get_args(e.GameEvent))
    log, public = closed(load("log.schema.json")), closed(load("messages.schema.json"))
    for commit in json.loads(msgspec.json.encode(table.commits + party.commits)):
        validator(log, log).validate(commit)
    for event in json.loads(msgspec.json.encode(table.public + party.public)):
        validator(public, public["$defs"]["Event"]).validate(event)

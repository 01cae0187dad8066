import pytest
from msgspec import json

from dixit_bus.store.game_log import GameLog
from tests.support.party import Party

TOKEN = "t" * 22


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"not json", "malformed"),
        (b'{"command": {"type": "JoinGame", "name": "\xff"}}', "malformed"),
        (b'{"command": ' + b"[" * 30_000, "malformed"),
        ({"command": {"type": "Cheat"}}, "malformed"),
        ({"command": {"type": "JoinGame", "name": "A", "score": 30}}, "malformed"),
        ({"command": {"type": "JoinGame", "name": "x" * 70_000}}, "too_large"),
        ({"command": {"type": "JoinGame", "name": "A"}, "token": "short"}, "bad_token"),
        ({"command": {"type": "StartGame"}}, "not_owner"),
        ({"command": {"type": "StartGame"}, "token": TOKEN}, "not_owner"),
        ({"command": {"type": "LeaveGame"}, "seat": "p1"}, "forbidden"),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_bad_command_gets_a_typed_refusal_and_writes_nothing(client, nc, body, code):
    party = await Party.seat(client, 1, start=False)
    before = await GameLog(nc).last(party.game)
    data = body if isinstance(body, bytes) else json.encode(body)
    reply = json.decode((await nc.request(f"dixit.api.tests.command.{party.game}", data, 90)).data)
    assert (reply["type"], reply["code"]) == ("Refused", code)
    assert await GameLog(nc).last(party.game) == before


@pytest.mark.parametrize("what", ["view", "events", "chat"])
async def test_a_wildcard_is_no_games_id(nc, what):
    reply = await nc.request(f"dixit.api.tests.{what}.*", b"", 90)
    assert json.decode(reply.data)["code"] == "no_such_game"


async def test_a_reply_cannot_be_steered_into_the_log(client, nc):
    party = await Party.seat(client, 1, start=False)
    log = GameLog(nc)
    before = await log.last(party.game)
    await nc.publish(f"dixit.api.tests.view.{party.game}", reply=log.subject(party.game))
    await party.view()
    assert await log.last(party.game) == before


@pytest.mark.parametrize("adapter", ["tests", "web", "bots"])
async def test_only_the_tournament_service_creates_assigned_tables(nc, adapter):
    body = json.encode({"command": {"type": "CreateTable", "tournament": "T", "seats": []}})
    reply = await nc.request(f"dixit.api.{adapter}.create", body, 90)
    assert json.decode(reply.data)["code"] == "forbidden"

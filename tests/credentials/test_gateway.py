"""Credentials, rate limits and proxies, on a gateway whose clock stands still."""

import secrets
from contextlib import AsyncExitStack
from functools import partial
from types import SimpleNamespace

import pytest
from aiohttp import WSServerHandshakeError

from dixit_bus.runtime import metrics
from dixit_cli.supervisor.adapter_register import Register
from dixit_client import Client, RefusedError, new_token
from dixit_schemas.commands import CreateGame
from tests.support.gateway import gateway_on
from tests.support.waiting import PATIENCE

CREATE = {"type": "CreateGame"}


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    monkeypatch.setattr(
        "dixit_bus.runtime.rate_limits.clock", SimpleNamespace(elapsed=lambda: clock.now)
    )
    return clock


@pytest.fixture
async def start(nc):
    async with AsyncExitStack() as stack:

        async def start(**settings):
            return await stack.enter_async_context(gateway_on(nc, **settings))

        yield start


@pytest.fixture
async def http(start):
    return await start()


@pytest.fixture
async def adapter(nc):
    name = f"adapter-{secrets.token_hex(4)}"
    _, secret = await Register(nc).add(name, all_games=False)
    credentials = f"{name}:{secret}"
    return SimpleNamespace(
        name=name, credentials=credentials, header={"Dixit-Adapter": credentials}
    )


async def outcome(call):
    response = await call
    return response.status, (await response.json()).get("code")


def use_up(http, address, leave=0):
    for _ in range(5_000 - leave):
        http.gateway.rates.request(address, None)


async def test_only_credentials_give_an_adapters_name_and_references(http, adapter):
    created = await http.post(
        "/api/games", json=CREATE | {"ref": "#lounge"}, headers=adapter.header
    )
    game = (await created.json())["game"]
    for headers, name, ref in ((adapter.header, adapter.name, "#lounge"), ({}, "web", None)):
        assert (await (await http.get("/api/adapter", headers=headers)).json())["name"] == name
        assert (await (await http.get(f"/api/games/{game}", headers=headers)).json())["ref"] == ref


@pytest.mark.parametrize(
    "given", ["", "{name}", "{name}:", "{name}:é", "operator:x", "*:x", "a b:c"]
)
async def test_wrong_credentials_are_refused_and_never_taken_for_none(http, adapter, given):
    headers = {"Dixit-Adapter": given.format(name=adapter.name)}
    assert await outcome(http.get("/api/decks", headers=headers)) == (401, "bad_credentials")
    with pytest.raises(WSServerHandshakeError, match="401"):
        await http.ws_connect("/api/feed", headers=headers)


async def test_the_list_of_games_needs_credentials_and_all_games_the_grant(http, adapter):
    assert await outcome(http.get("/api/games")) == (401, "bad_credentials")
    for query, expected in {
        "": (200, None),
        "all_games=true": (403, "forbidden"),
        "all_games=perhaps": (400, "malformed"),
        "ended_since=yesterday": (400, "malformed"),
        "cursor=>": (400, "malformed"),
    }.items():
        assert await outcome(http.get(f"/api/games?{query}", headers=adapter.header)) == expected
    with pytest.raises(RefusedError, match="--all-games"):
        await Client.http(http.url, adapter.credentials, all_games=True).__aenter__()


async def test_the_feed_socket_says_why_it_refuses(http, adapter):
    for follow, code in (
        ({}, "bad_credentials"),
        ({"credentials": f"{adapter.name}:wrong"}, "bad_credentials"),
        ({"credentials": adapter.credentials, "all_games": True}, "forbidden"),
        ({"credentials": adapter.credentials, "seen": {"A": -1}}, "malformed"),
    ):
        async with http.ws_connect("/api/feed") as ws:
            await ws.send_json({"type": "Follow"} | follow)
            assert [message.json()["code"] async for message in ws] == [code]


async def test_a_page_that_cannot_set_headers_resumes_the_feed_until_revoked(http, adapter, nc):
    client = Client.on(nc, adapter.name, patience=PATIENCE)
    game = (await client.open_table()).game
    seen = {game: (await client.view(game)).number, "../nonsense": 1}
    await client.join(game, "Eva")
    async with http.ws_connect("/api/feed") as ws:
        await ws.send_json({"type": "Follow", "credentials": adapter.credentials, "seen": seen})
        assert (await ws.receive_json())["events"][0]["number"] == seen[game] + 1
        assert (await ws.receive_json())["forget"] == ["../nonsense"]
        await ws.send_json({"type": "Ping"})
        assert (await ws.receive_json())["type"] == "Pong"
        await Register(nc).revoke(adapter.name)
        assert [message async for message in ws] == []


async def test_a_token_has_its_burst_and_is_told_when_to_come_back(http, clock):
    headers = {"Authorization": f"Bearer {new_token()}"}
    statuses = [(await http.get("/api/adapter", headers=headers)).status for _ in range(201)]
    assert statuses == [200] * 200 + [429]

    sample = metrics.current().registry.get_sample_value
    counted = partial(sample, "dixit_refusals_total", {"code": "rate_limited"})
    before = counted()
    response = await http.get("/api/adapter", headers=headers)
    assert counted() == before + 1
    refused = await response.json()
    assert "20 a second, in bursts of 200" in refused["message"]
    assert response.headers["Retry-After"] == "1"
    assert (await http.get("/api/adapter")).status == 200
    clock.now += refused["retry_after"]
    assert (await http.get("/api/adapter", headers=headers)).status == 200


async def test_an_adapter_has_limits_of_its_own_in_place_of_its_addresss(http, adapter):
    rates = http.gateway.rates
    assert (await http.get("/api/adapter", headers=adapter.header)).status == 200
    for _ in range(100):
        rates.message("127.0.0.1", CreateGame())
    assert await outcome(http.post("/api/games", json=CREATE)) == (429, "rate_limited")
    use_up(http, "127.0.0.1", leave=10)
    assert 429 in [(await http.get("/api/adapter")).status for _ in range(11)]
    assert (await http.post("/api/games", json=CREATE, headers=adapter.header)).status == 200

    for _ in range(10_000 - 2):
        rates.request(f"adapter {adapter.name}", None)
    refused = await (await http.get("/api/adapter", headers=adapter.header)).json()
    assert "from this adapter" in refused["message"]


async def test_wrong_credentials_count_against_the_address(http, adapter):
    use_up(http, "127.0.0.1", leave=1)
    wrong = {"Dixit-Adapter": f"{adapter.name}:wrong"}
    assert [(await http.get("/api/adapter", headers=wrong)).status for _ in range(2)] == [401, 429]
    assert (await http.get("/api/adapter", headers=adapter.header)).status == 200


async def test_a_client_gives_up_rather_than_wait_past_its_patience(http):
    for _ in range(100):
        http.gateway.rates.message("127.0.0.1", CreateGame())
    async with Client.http(http.url, patience=1) as client:
        with pytest.raises(RefusedError, match="new games from this address"):
            await client.open_table()


async def test_a_rematch_counts_as_a_new_game(http):
    for _ in range(100):
        http.gateway.rates.message("127.0.0.1", CreateGame())
    rematch = http.post("/api/games/000000000000/commands", json={"type": "Rematch"})
    assert await outcome(rematch) == (429, "rate_limited")


async def test_limits_can_be_turned_off(start):
    http = await start(rate_limit=False)
    use_up(http, "127.0.0.1")
    assert (await http.get("/api/adapter")).status == 200


@pytest.mark.parametrize(
    ("proxies", "forwarded", "caller"),
    [
        ((), "203.0.113.7", "127.0.0.1"),
        (("127.0.0.1",), "203.0.113.7", "203.0.113.7"),
        (("127.0.0.1",), "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        (("127.0.0.0/8", "192.0.2.0/24"), "203.0.113.7, 192.0.2.9", "203.0.113.7"),
        (("127.0.0.1",), "2001:db8::1:2", "2001:db8::/64"),
        (("127.0.0.1",), "::ffff:203.0.113.7", "203.0.113.7"),
        (("127.0.0.1",), "203.0.113.5:4711", "203.0.113.5"),
        (("127.0.0.1", "192.0.2.9"), "[2001:db8::1]:4711, 192.0.2.9:80", "2001:db8::/64"),
        (("127.0.0.1",), "[2001:db8::1]", "2001:db8::/64"),
        (("127.0.0.1",), "adapter forum", "127.0.0.1"),
    ],
)
async def test_only_a_trusted_proxy_says_who_is_counted(start, proxies, forwarded, caller):
    http, headers = await start(trusted_proxies=proxies), {"X-Forwarded-For": forwarded}
    use_up(http, caller, leave=1)
    statuses = [(await http.get("/api/adapter", headers=headers)).status for _ in range(2)]
    assert statuses == [200, 429]

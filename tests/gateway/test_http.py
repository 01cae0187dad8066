import aiohttp
import pytest

from dixit_client import new_token
from tests.support.party import Party


@pytest.fixture
async def call(host):
    async with aiohttp.ClientSession(host.url) as session:

        async def call(path, body=None, token=None, **options):
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            method = "POST" if body or options else "GET"
            async with session.request(
                method, path, json=body, headers=headers, **options
            ) as reply:
                is_json = reply.content_type == "application/json"
                return reply.status, await (reply.json() if is_json else reply.read())

        yield call


async def test_a_caller_with_no_token_is_given_one_that_works(call):
    _, created = await call("/api/games", {"type": "CreateGame"})
    game = f"/api/games/{created['game']}"
    _, joined = await call(f"{game}/commands", {"type": "JoinGame", "name": "Ann"})
    assert (await call(game, token=created["token"]))[1]["you_own"]
    assert (await call(game, token=joined["token"]))[1]["you"] == joined["player"]


async def test_a_view_has_the_fixed_fields_and_its_cards_have_pictures(call, client):
    party = await Party.seat(client)
    await party.reach("clue")
    _, view = await call(f"/api/games/{party.game}", token=party.tokens["p2"])
    fixed = {"phase": "clue", "round": 1, "storyteller": "p1", "clue": None, "table": []}
    assert view | fixed | {"rounds_left": 15, "winners": []} == view
    assert [(p["id"], p["name"], p["score"]) for p in view["players"]][1] == ("p2", "Ruby", 0)
    assert (await call(f"/api/games/{party.game}"))[1]["hand"] == []

    _, deck = await call(f"/api/decks/{view['deck']}")
    assert len(deck["cards"]) == 84
    status, picture = await call(f"/api/decks/{view['deck']}/cards/{view['hand'][0]}")
    assert (status, picture[8:12]) == (200, b"WEBP")


async def test_events_are_numbered_from_one_and_an_empty_page_is_the_end(call, client):
    party = await Party.seat(client, start=False)
    events = (await call(f"/api/games/{party.game}/events"))[1]["events"]
    assert [event["number"] for event in events] == list(range(1, len(events) + 1))
    assert events[0]["type"] == "GameCreated"
    for after in (len(events), 10**17):
        assert (await call(f"/api/games/{party.game}/events?after={after}"))[1]["events"] == []


async def test_an_id_may_be_typed_as_it_was_heard(call, client):
    game = (await Party.seat(client, 0, start=False)).game
    typed = f"{game[:4]}-{game[4:8]}-{game[8:]}".lower().replace("0", "o").replace("1", "l")
    assert (await call(f"/api/games/{typed}"))[1]["game"] == game


@pytest.mark.parametrize(
    ("path", "options", "status", "code"),
    [
        ("/api/games", {"data": b"{"}, 400, "malformed"),
        ("/api/games", {"data": b"x" * 70_000}, 413, "too_large"),
        (
            "/api/games",
            {"body": {"type": "CreateGame", "rules": {"preset": "x"}}},
            400,
            "malformed",
        ),
        ("/api/games", {"body": {"type": "CreateGame", "rules": {"target": 5}}}, 400, "malformed"),
        ("/api/games", {"body": {"type": "CreateGame", "deck": "none"}}, 404, "no_such_deck"),
        ("/api/games", {"body": {"type": "CreateGame"}, "token": "short"}, 401, "bad_token"),
        ("/api/games/000000000000", {}, 404, "no_such_game"),
        ("/api/games/a.b.%3E/events", {}, 404, "no_such_game"),
        ("/api/games/000000000000/events?after=-1", {}, 400, "malformed"),
        ("/api/decks/built-in/cards/nothing", {}, 404, "no_such_card"),
        ("/api/nothing", {}, 404, "not_found"),
    ],
)
async def test_bad_requests_get_typed_refusals(call, path, options, status, code):
    got, reply = await call(path, **options)
    assert (got, reply["type"], reply["code"]) == (status, "Refused", code)


async def test_with_a_service_down_callers_are_told_when_to_retry(own_host):
    own_host.kill("game")
    async with aiohttp.ClientSession(own_host.url) as session:
        assert (await session.get("/readyz")).status == 503
        headers = {"Authorization": f"Bearer {new_token()}"}
        reply = await session.post("/api/games", json={"type": "CreateGame"}, headers=headers)
        assert (reply.status, reply.headers["Retry-After"]) == (503, "1")
        assert (await reply.json())["code"] == "unavailable"

"""What other sites, players and logs cannot learn from a host with no option set."""

import asyncio
import logging

import pytest
from aiohttp import WSServerHandshakeError

from dixit_cli.supervisor.ports import free_port
from dixit_client import Client, RefusedError, new_token
from dixit_schemas import subjects
from tests.support.gateway import gateway_on
from tests.support.waiting import PATIENCE

OTHER = "https://other.example"
SOCKET = "/api/games/000000000000/socket"


@pytest.fixture
async def http(nc):
    async with gateway_on(nc) as site:
        yield site


@pytest.mark.parametrize("origin", [OTHER, "null", "http://127.0.0.1:1", "http://localhost"])
async def test_another_sites_page_can_neither_read_nor_act(http, origin):
    headers = {"Origin": origin}
    for response in (
        await http.get("/api/decks", headers=headers),
        await http.options("/api/decks", headers=headers),
        # A browser sends this one without asking first.
        await http.post("/api/games", data='{"type": "CreateGame"}', headers=headers),
    ):
        assert response.status == 403 and "--allow-origin" in (await response.json())["message"]
        assert "Access-Control-Allow-Origin" not in response.headers
    for path in (SOCKET, "/api/feed"):
        with pytest.raises(WSServerHandshakeError, match="403"):
            await http.ws_connect(path, origin=origin)


async def test_the_hosts_own_pages_are_let_in_also_through_a_proxy(nc):
    async with gateway_on(nc, public_url="https://dixit.example") as http:
        for origin in (http.url, "https://dixit.example"):
            assert (await http.get("/api/decks", headers={"Origin": origin})).status == 200
            await (await http.ws_connect(SOCKET, origin=origin)).close()


async def test_only_names_that_no_stranger_can_point_here_are_served(nc):
    ours = "localhost:8000 [::1]:80 192.168.1.5 attic Attic.local:8000 nas.lan. DIXIT.example:443"
    theirs = "other.example localhost.other.example 127.0.0.1.other.example:80 a.dixit.example"
    async with gateway_on(nc, public_url="https://dixit.example") as http:
        for names, status in ((ours, 200), (theirs, 403)):
            for name in names.split():
                for path in ("/api/decks", "/site", "/"):
                    assert (await http.get(path, headers={"Host": name})).status == status, name
        assert (await http.get("/readyz", headers={"Host": "other.example"})).status == 200


@pytest.mark.parametrize("allowed", [OTHER, "*"])
async def test_a_site_that_the_operator_names_may_call_the_api_and_no_more(nc, allowed):
    async with gateway_on(nc, allowed_origins=(allowed,)) as http:
        headers = {"Origin": OTHER}
        asked = await http.options("/api/games/000000000000/commands", headers=headers)
        assert asked.status == 204
        assert "Authorization" in asked.headers["Access-Control-Allow-Headers"]
        for path, status in (("/api/decks", 200), ("/api/games/nothing", 404)):
            response = await http.get(path, headers=headers)
            assert (response.status, response.headers["Vary"]) == (status, "Origin")
            assert response.headers["Access-Control-Allow-Origin"] == allowed
            assert response.headers["Access-Control-Expose-Headers"] == "Retry-After"
        await (await http.ws_connect(SOCKET, origin=OTHER)).close()
        for path in ("/", "/site", "/inspect/data/games"):
            assert (await http.get(path, headers=headers)).status == 403
        third = await http.get("/api/decks", headers={"Origin": "https://third.example"})
        assert third.status == (200 if allowed == "*" else 403)


async def test_only_bots_are_sent_the_cards_themes_and_clues(http, nc, client):
    async with Client.http(http.url) as anyone:
        for caller in (anyone, client):
            cards = (await caller.deck()).cards
            assert all(card.caption and not card.themes and not card.clues for card in cards)
    cards = (await Client.on(nc, subjects.BOTS, patience=PATIENCE).deck()).cards
    assert all(card.themes and card.clues for card in cards)


@pytest.mark.parametrize(
    "head",
    [
        "GET /api/decks HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}\r",
        "GET /api/decks HTTP/1.1\r\nHost: localhost\r\nDixit-Adapter: forum:{}\0",
        "GET /api/decks HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {}" + "x" * 9_000,
        "GET /api/games/{} x HTTP/1.1\r\nHost: localhost",
        "POST /qr HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{}",
    ],
    ids=["line ending", "control character", "long", "path", "body"],
)
async def test_a_request_that_is_no_http_is_neither_logged_nor_quoted(http, caplog, head):
    caplog.set_level(logging.DEBUG, "aiohttp")
    token = "z" + new_token()
    reader, writer = await asyncio.open_connection("127.0.0.1", http.gateway.settings.port)
    writer.write(f"{head.format(token)}\r\n\r\n".encode())
    answer = (await reader.read()).decode()
    writer.close()
    assert " 400 " in answer and '"code":"malformed"' in answer
    assert token[:12] not in answer + caplog.text


@pytest.mark.parametrize("password", ["s3cret/t41l", "s3cret#t41l", "s3cret?t41l", "s3cret[t41l"])
async def test_a_password_in_an_address_is_in_no_message(password):
    address = f"forum:{password}@127.0.0.1:{free_port()}"
    for client in (Client.nats(f"nats://{address}", "forum"), Client.http(f"http://{address}")):
        with pytest.raises((RefusedError, ValueError)) as raised:
            await client.__aenter__()
        error = raised.value
        while error:
            assert "s3cret" not in str(error) and "t41l" not in str(error)
            error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)

"""One caller takes no more than their share. A trusted proxy's header tells callers apart."""

import asyncio
import gc
import os
import resource
import socket
import time
import tracemalloc
from contextlib import AsyncExitStack, closing, suppress
from types import SimpleNamespace

import pytest
from aiohttp import ClientError, WSMsgType, web
from msgspec import json
from websockets.frames import Frame, Opcode
from websockets.protocol import CLIENT, Protocol

from dixit_bus.jetstream.requests import request
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.runtime.rate_limits import Rates
from dixit_client import Client, RefusedError, new_token
from dixit_gateway.bounds import connections, http_connection, turns, workers
from dixit_gateway.routes import answers
from dixit_gateway.sockets import bounded_socket
from dixit_gateway.sockets.bounded_socket import BoundedSocket
from dixit_gateway.sockets.viewer import Viewer
from dixit_schemas import subjects
from dixit_schemas.tournament_commands import AddEntrants, NewEntrant
from infra.bench import floods
from tests.support.gateway import gateway_on
from tests.support.hosts import Stack
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually

NEIGHBOUR = {"X-Forwarded-For": "203.0.113.7"}
UPLOAD = "POST /t/preview?filename=a.csv HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n"


@pytest.fixture
def still(monkeypatch):
    """No rate recovers."""
    monkeypatch.setattr("dixit_bus.runtime.rate_limits.clock", SimpleNamespace(elapsed=lambda: 1))


@pytest.fixture
async def start(nc):
    async with AsyncExitStack() as stack:

        async def start(**settings):
            site = await stack.enter_async_context(gateway_on(nc, **settings))

            async def open(sent=""):
                port = site.gateway.settings.port
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
                stack.callback(writer.transport.abort)
                writer.write(sent.encode())
                return SimpleNamespace(reader=reader, writer=writer)

            site.open = open
            return site

        yield start


@pytest.fixture
async def http(start):
    return await start(trusted_proxies=("127.0.0.1",))


async def rest_of(connection):
    """All that comes until the gateway hangs up."""
    with suppress(ConnectionError):
        return await asyncio.wait_for(connection.reader.read(), PATIENCE)
    return b""


async def status_of(connection):
    return int((await asyncio.wait_for(connection.reader.readline(), PATIENCE)).split()[1])


async def visit(http, game, headers=None, **hello):
    ws = await http.ws_connect(f"/api/games/{game}/socket", headers=headers)
    await ws.send_json({"type": "Hello", **hello})
    assert (await ws.receive_json())["type"] == "Update"
    return ws


@pytest.mark.parametrize("scarce", ["an address's share", "the system's files"])
async def test_idle_connections_make_way_and_sockets_stay(start, client, monkeypatch, scarce):
    if scarce == "the system's files":
        monkeypatch.setattr("dixit_gateway.app.raise_file_limit", lambda: 20)
    else:
        monkeypatch.setattr(connections, "MOST_FOR_ONE", 10)
    http, game = await start(), (await client.open_table()).game
    ws = await visit(http, game)
    idle = [await http.open() for _ in range(30)]
    assert (await http.get("/api/decks")).status == 200
    assert [await rest_of(connection) for connection in idle[:22]] == [b""] * 22
    await ws.send_json({"type": "Ping"})
    assert (await ws.receive_json())["type"] == "Pong"


async def test_an_address_full_of_sockets_keeps_no_other_out(http, client, monkeypatch, caplog):
    monkeypatch.setattr(connections, "MOST_FOR_ONE", 3)
    game = (await client.open_table()).game
    held = [await visit(http, game) for _ in range(3)]
    with pytest.raises(ClientError):
        await visit(http, game)
    assert not caplog.text
    held.append(await visit(http, game, NEIGHBOUR))


async def test_a_connection_that_never_finishes_a_request_is_closed(start, monkeypatch):
    monkeypatch.setattr(http_connection, "IDLE_SECONDS", 0.05)
    monkeypatch.setattr(answers, "BODY_SECONDS", 0.05)
    http = await start()
    for sent in ("", "GET / HTTP/1.1\r\nHost: loc"):
        assert await rest_of(await http.open(sent)) == b""
    assert await status_of(await http.open(UPLOAD + "\r\nAnn")) == 503


async def test_unfinished_uploads_are_refused_and_hold_up_nobody_else(http, monkeypatch, caplog):
    monkeypatch.setattr(workers, "WAIT_SECONDS", PATIENCE)
    monkeypatch.setattr(answers, "BODY_SECONDS", PATIENCE)
    uploads = [await http.open(UPLOAD + "\r\nAnn") for _ in range(40)]
    answered = asyncio.as_completed([status_of(upload) for upload in uploads])
    assert [await next(answered) for _ in range(7)] == [429] * 7
    roster = "Name\nAnn\nBob\nCem\nDee\nEva\n"
    other = await http.post("/t/preview?filename=a.csv", data=roster, headers=NEIGHBOUR)
    assert (await other.json()).get("entrants") == 5, await other.text()
    assert (await (await http.post("/qr", data="http://localhost/g/0")).json())["size"] == 25
    for upload in uploads:
        upload.writer.transport.abort()
    await asyncio.gather(*answered, return_exceptions=True)
    assert (await http.post("/t/preview?filename=a.csv", data=roster)).status == 200
    assert not caplog.text


async def test_past_a_callers_bytes_its_uploads_are_cut_but_not_its_moves(start, monkeypatch):
    monkeypatch.setattr(connections, "BYTES_FOR_ONE", 100_000)
    http = await start()
    uploads = [await http.open(f"{UPLOAD}\r\n{'x' * 60_000}") for _ in range(2)]
    assert await next(asyncio.as_completed(map(rest_of, uploads))) == b""
    for _ in range(3):
        assert (await http.post("/api/games", json={"type": "CreateGame"})).status == 200


async def test_bytes_that_were_dealt_with_count_no_more(start, client, monkeypatch):
    monkeypatch.setattr(connections, "BYTES_FOR_ONE", 100_000)
    http, padding = await start(), " " * 40_000
    ws = await visit(http, (await client.open_table()).game)
    for _ in range(10):
        assert (await http.post("/api/games", data='{"type": "CreateGame"}' + padding)).ok
        await ws.send_str('{"type": "Ping"}' + padding)
        assert (await ws.receive_json())["type"] == "Pong"


@pytest.mark.parametrize(("bound", "value"), [("BYTES_FOR_ONE", 50_000), ("UNREAD_SECONDS", 0.05)])
async def test_a_caller_who_never_reads_is_cut_off(start, monkeypatch, bound, value):
    monkeypatch.setattr(connections, bound, value)
    http, cut = await start(), asyncio.Event()
    original = connections.Connection.cut
    monkeypatch.setattr(connections.Connection, "cut", lambda self: (original(self), cut.set()))
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        deaf.connect(("127.0.0.1", http.gateway.settings.port))
        deaf.sendall(b"GET /api/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20)
        await asyncio.wait_for(cut.wait(), PATIENCE)


@pytest.mark.parametrize("frame", ["Ping", "nonsense", "the protocol's own ping"])
async def test_a_socket_that_sends_without_pause_is_told_so_and_closed(http, client, still, frame):
    ws = await visit(http, (await client.open_table()).game)
    for _ in range(500):
        await (ws.ping() if " " in frame else ws.send_json({"type": frame}))
    *answered, last = [message.json() async for message in ws if message.type is WSMsgType.TEXT]
    assert len(answered) == (0 if " " in frame else 499)
    assert last["code"] == "rate_limited" and last["retry_after"]


async def test_sockets_that_send_too_much_are_cut_and_a_move_still_passes(http, client, still):
    game = (await client.open_table()).game
    noisy, quiet, heard = await visit(http, game), await visit(http, game), []
    with suppress(ConnectionError):
        while not noisy.closed and len(heard) < 30:
            await noisy.send_str('{"type": "Ping"}' + " " * 50_000)
            heard.append((await noisy.receive()).type)
    assert heard.count(WSMsgType.TEXT) in (19, 20)
    await quiet.send_json({"type": "Ping"})
    assert (await quiet.receive_json())["type"] == "Pong"


async def open_by_hand(http, game):
    key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13"
    upgrade = f"Host: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n{key}\r\n\r\n"
    connection = await http.open(f"GET /api/games/{game}/socket HTTP/1.1\r\n{upgrade}")
    assert b" 101 " in await connection.reader.readuntil(b"\r\n\r\n")
    return connection


async def test_a_message_may_come_in_pieces_and_a_silent_socket_is_pinged_and_cut(
    http, client, monkeypatch
):
    monkeypatch.setattr(bounded_socket, "HEARTBEAT_SECONDS", 0.5)
    silent = await open_by_hand(http, (await client.open_table()).game)
    pieces = (Opcode.TEXT, b'{"type":', False), (Opcode.PING, b"?"), (Opcode.CONT, b'"Hello"}')
    silent.writer.write(b"".join(Frame(*piece).serialize(mask=True) for piece in pieces))
    heard = Protocol(CLIENT)
    heard.receive_data(await rest_of(silent))
    assert {frame.opcode for frame in heard.events_received()} >= {Opcode.PONG, Opcode.PING}
    await eventually(lambda: not http.gateway.rooms._rooms)


async def test_a_dropped_socket_is_freed_at_once(http, client):
    game = (await client.open_table()).game
    kinds = BoundedSocket | Viewer | Protocol | web.Request | http_connection.HttpConnection

    def kept():
        return sum(issubclass(type(one), kinds) for one in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = kept()
        dropped = await open_by_hand(http, game)
        dropped.writer.write(Frame(Opcode.TEXT, b'{"type":"Hello"}').serialize(mask=True))
        await dropped.reader.readuntil(b'"Update"')
        dropped.writer.transport.abort()
        await eventually(lambda: kept() <= before)
    finally:
        gc.enable()


@pytest.mark.parametrize("flood", ["pings", "garbage", "sockets_that_never_read"])
async def test_what_a_flood_leaves_behind_is_freed_without_collecting_garbage(
    start, nc, monkeypatch, caplog, flood
):
    """A host collects old garbage only every few minutes."""
    monkeypatch.setattr(floods, "SOURCE", ("127.0.0.1", 0))
    monkeypatch.setattr(connections, "UNREAD_SECONDS", 0.05)
    http, lost = await start(), []
    kind = http_connection.HttpConnection if flood == "garbage" else BoundedSocket
    original = kind.connection_lost
    monkeypatch.setattr(kind, "connection_lost", lambda *args: lost.append(original(*args)))
    act, *_ = await floods.FLOODS[flood](floods.Caller(http.url, nc, http.session))
    gc.collect()
    gc.disable()
    tracemalloc.start()
    try:
        acts = asyncio.gather(*(act() for _ in range(20)), return_exceptions=True)
        await eventually(lambda: len(lost) == 20)
        acts.cancel()
        await asyncio.gather(acts, return_exceptions=True)
        await eventually(lambda: not http.gateway.rooms._rooms)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < 3_000_000 and not caplog.text


async def test_made_up_tokens_get_no_more_chat_than_none(http, client, still):
    party = await Party.seat(client, 1, start=False)

    async def say(token, **fields):
        headers = {"Authorization": f"Bearer {token}"}
        path = f"/api/games/{party.game}/chat"
        return (await http.post(path, json={"text": "Hi", **fields}, headers=headers)).status

    assert [await say(new_token(), name="Spam") for _ in range(31)] == [200] * 30 + [429]
    assert await say(party.tokens["p1"]) == 200


async def test_a_long_chat_comes_in_pages(http, client):
    party = await Party.seat(client, players=1, start=False)
    for number in range(210):
        await client.say(party.game, str(number), party.tokens["p1"])
    path = f"/api/games/{party.game}/chat"
    first = (await (await http.get(path)).json())["messages"]
    rest = (await (await http.get(f"{path}?after={first[-1]['number']}")).json())["messages"]
    assert len(first) == 200
    assert [int(message["text"]) for message in first + rest] == list(range(210))


async def test_a_tournament_of_bots_cannot_pass_the_limit_on_new_games(http, still):
    async def add(count):
        bots = AddEntrants(tuple(NewEntrant(f"Bot {n}", bot=True) for n in range(count)))
        path = "/api/tournaments/000000000000/commands"
        return await (await http.post(path, data=json.encode(bots))).json()

    assert "bots for tournaments" in (refused := await add(101))["message"]
    assert "retry_after" not in refused
    assert (await add(100))["code"] != "rate_limited"
    assert (await add(1))["code"] == "rate_limited"


def test_a_caller_who_is_refused_without_pause_is_slowed_and_no_other(still):
    rates = Rates(enabled=True)
    assert [rates.slows("noisy") for _ in range(501)] == [False] * 500 + [True]
    assert not rates.slows("quiet")


async def test_adapters_are_limited_over_nats_and_the_hosts_own_services_are_not(nats, tmp_path):
    with closing(Stack(nats, tmp_path, ("game",), DIXIT_RATE_LIMIT="on")):
        async with Client.nats(nats.url, "noisy", patience=PATIENCE) as client:
            await client.games_page()
        async with connected(Server(nats.url)) as nc:

            async def codes(adapter):
                said = json.encode({"text": "Hi", "token": new_token()})
                subject = subjects.ask_game(adapter, "say", "000000000000")
                replies = [request(nc, subject, said, PATIENCE) for _ in range(150)]
                return {json.decode(reply)["code"] for reply in await asyncio.gather(*replies)}

            assert await codes("noisy") == {"no_such_game", "rate_limited"}
            assert await codes(subjects.WEB) == {"no_such_game"}


async def test_a_burst_waits_behind_itself_alone(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", PATIENCE)
    shared, served, finish = turns.Turns(limited=True), [], asyncio.Event()

    async def ask(caller):
        async with shared.turn(caller):
            served.append(caller)
            await finish.wait()

    asking = asyncio.gather(*map(ask, ["noisy"] * 100 + ["quiet"]))
    await eventually(lambda: "quiet" in served)
    assert served.count("noisy") == turns.AT_ONCE
    finish.set()
    await asking
    assert len(served) == 101


async def test_one_caller_has_one_worker_and_a_job_that_overruns_is_stopped(monkeypatch, tmp_path):
    shared = workers.Workers(limited=True)
    os.mkfifo(pipe := tmp_path / "pipe")
    stuck = [asyncio.create_task(shared.run("noisy", pipe.read_text)) for _ in range(3)]
    assert await shared.run("quiet", os.getpid) != os.getpid()
    for job in stuck[1:]:
        job.cancel()
    await asyncio.to_thread(pipe.write_text, "done")
    assert await stuck[0] == "done"

    with pytest.raises(RefusedError, match="again in a moment"):
        await shared.run("noisy", os._exit, 1)
    monkeypatch.setattr(workers, "JOB_SECONDS", 0.1)
    with pytest.raises(RefusedError, match="more than"):
        await shared.run("noisy", time.sleep, PATIENCE)


def test_the_file_limit_is_raised_as_far_as_macos_lets_it(monkeypatch):
    def set_as_macos(kind, limits):
        if limits[0] > 24_576:
            raise ValueError("current limit exceeds maximum limit")

    monkeypatch.setattr(resource, "getrlimit", lambda kind: (256, 2**63 - 1))
    monkeypatch.setattr(resource, "setrlimit", set_as_macos)
    assert connections.raise_file_limit() == 10_240


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
async def test_listening_on_every_ipv6_address_serves_ipv4_too(start):
    assert (await (await start(host="::")).get("/api/decks")).status == 200

"""Sockets that share a game's news, on a gateway whose line to NATS the test can spoil."""

import json

import pytest
from msgspec.json import encode

from dixit_bus.jetstream.server import Server, connected
from dixit_cli.supervisor.adapter_register import Register
from dixit_client import Client, missed_news, new_token
from dixit_schemas import commands as c
from tests.client.wire import Wire
from tests.support.gateway import gateway_on
from tests.support.party import Party
from tests.support.waiting import PATIENCE, eventually


class Socket:
    """Checks that events come once each and in order, and that views never go back."""

    def __init__(self, ws):
        self.ws, self.told, self.view, self.chat = ws, 0, {"number": 0}, []
        self.kinds = set()

    async def take(self):
        message = await self.ws.receive_json(timeout=PATIENCE)
        if message["type"] == "ChatMessage":
            self.chat.append(message["number"])
            return
        self.kinds.add(message["type"])
        if message["type"] == "Changes":
            assert "rules" not in message["fields"]
            message["view"] = self.view | message["fields"]
        for event in message["events"]:
            self.told += 1
            assert event["number"] == self.told
        assert message["view"]["number"] >= max(self.told, self.view["number"])
        self.view = message["view"]

    async def shows(self, view):
        while self.told < view.number:
            await self.take()
        assert self.view == json.loads(encode(view))

    async def hears(self, message):
        while message.number not in self.chat:
            await self.take()
        assert self.chat == sorted(set(self.chat))


@pytest.fixture
async def wire(host):
    async with Wire(host.nats.host, host.nats.port) as wire:
        yield wire


@pytest.fixture
async def gateway(host, wire):
    url = host.nats.url.replace(f"{host.nats.host}:{host.nats.port}", f"127.0.0.1:{wire.port}")
    async with connected(Server(url)) as nc, gateway_on(nc, rate_limit=False) as site:
        yield site


@pytest.fixture
def connect(gateway):
    async def connect(game, headers=None, **hello):
        ws = await gateway.ws_connect(f"/api/games/{game}/socket", headers=headers)
        await ws.send_json({"type": "Hello", **hello})
        socket = Socket(ws)
        await socket.take()
        return socket

    return connect


@pytest.mark.parametrize("changes", [False, True])
async def test_each_caller_is_sent_exactly_the_view_that_it_would_be_given(connect, nc, changes):
    adapter = "brief-forum" if changes else "forum"
    _, secret = await Register(nc).add(adapter, all_games=False)
    forum, web = (Client.on(nc, name, patience=PATIENCE) for name in (adapter, "web"))
    as_forum, owner = {"Dixit-Adapter": f"{adapter}:{secret}"}, new_token()
    game = (await forum.create(c.CreateGame(ref="thread 7"), owner)).game
    tokens = [new_token() for _ in range(4)]
    callers = [
        (client, token, await connect(game, header, token=token, changes=changes))
        for client, header in ((forum, as_forum), (web, None))
        for token in (owner, tokens[0], tokens[1], new_token(), None)
    ]

    async def compare():
        for client, token, socket in callers:
            await socket.shows(await client.view(game, token))

    party = Party(forum, game, owner)
    for place, token in enumerate(tokens):
        # A name that looks like a piece of a view is still only a name.
        join = c.JoinGame(f'{place}"}},"hand":[', ref=f"user {place}")
        party.tokens[(await (web if place % 2 else forum).send(game, join, token)).player] = token
        await compare()
    await party.direct(c.StartGame())
    while (view := await party.reach("clue", "submit", "vote")).round < 3:
        await compare()
        await party.move(view.awaited[0])
    await party.direct(c.RemovePlayer("p2"))
    await compare()
    assert callers[0][2].view["seat_refs"] == {"p1": "user 0", "p3": "user 2"}
    assert all(("Changes" in socket.kinds) == changes for *_, socket in callers)


async def test_news_that_is_lost_is_made_up_at_the_next(connect, client, wire):
    party = await Party.seat(client, 2, start=False)
    socket = await connect(party.game)
    wire.rewrites[b'{"first":'] = b'{"xxxxx":'
    await party.direct(c.AddBot())
    await eventually(lambda: wire.rewritten)
    wire.rewrites.clear()
    await party.direct(c.AddBot())
    await socket.shows(await party.view())


async def test_last_news_that_is_lost_is_made_up_after_a_silence(
    connect, client, wire, monkeypatch
):
    monkeypatch.setattr(missed_news, "_SILENCE_SECONDS", 1)
    party = await Party.seat(client, 2, start=False)
    socket = await connect(party.game)
    wire.rewrites[b'{"first":'] = b'{"xxxxx":'
    await party.direct(c.AddBot())
    await socket.shows(await party.view())


async def test_what_happened_while_the_gateway_was_cut_off_comes_unasked(
    connect, client, wire, monkeypatch
):
    monkeypatch.setattr(missed_news, "_SILENCE_SECONDS", 100 * PATIENCE)
    party = await Party.seat(client)
    await party.reach("clue")
    socket = await connect(party.game, token=party.tokens["p2"], chat_after=0)
    wire.cut()
    await party.play_until("vote")
    said = await client.say(party.game, "Anyone there?", party.tokens["p1"])
    wire.mend()
    await socket.shows(await party.view("p2"))
    await socket.hears(said)


async def test_a_socket_that_reads_nothing_holds_up_nobody_and_later_catches_up(connect, client):
    party = await Party.seat(client)
    await party.reach("clue")
    stalled, quick = [await connect(party.game, chat_after=0) for _ in range(2)]
    # Over 12 MB, which is more than the buffers between the two ends hold.
    for _ in range(1_600):
        said = await client.say(party.game, "\N{RABBIT}" * 2_000, party.tokens["p1"])
        await quick.hears(said)
    view = await party.play_until("vote")
    await quick.shows(view)
    await stalled.hears(said)
    await stalled.shows(view)
    assert len(stalled.chat) == len(quick.chat) == 1_600


async def test_a_room_ends_with_its_last_socket(connect, client, gateway):
    party, nc = await Party.seat(client, start=False), gateway.gateway.nc

    def listening():
        return [each for each in nc._subs.values() if party.game in each.subject]

    first, last = [await connect(party.game, chat_after=0) for _ in range(2)]
    assert len(listening()) == 2
    await first.ws.close()
    await last.hears(await client.say(party.game, "Still here", party.tokens["p1"]))
    await last.ws.close()
    await eventually(lambda: not listening())

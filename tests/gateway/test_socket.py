import asyncio
import json
import re

import aiohttp
import pytest
from msgspec.json import encode

from dixit_schemas import commands as c
from dixit_schemas.socket import Send
from tests.support.going_back import go_back
from tests.support.party import Party


@pytest.fixture
async def connect(host):
    async with aiohttp.ClientSession(host.url) as session:

        async def connect(game, **hello):
            ws = await session.ws_connect(f"/api/games/{game}/socket")
            await ws.send_json({"type": "Hello", **hello})
            return ws

        yield connect


async def next_of(ws, kind):
    while (message := await ws.receive_json())["type"] != kind:
        pass
    return message


async def test_everything_ever_sent_to_a_seat_or_spectator_holds_no_other_hand(connect, client):
    party = await Party.seat(client, start=False, target_score=10)
    deck = {card.id for card in (await client.deck()).cards}
    sockets = [await connect(party.game, token=party.tokens["p2"]), await connect(party.game)]

    async def inspect(ws):
        may_see, numbers = set(), []
        while True:
            update = await ws.receive_json()
            view = update["view"]
            # A view may run ahead of its events, to a table that is public by then.
            history = await client.history(party.game)
            public = [event for event in history if event.number <= view["number"]]
            may_see |= {card for event in public for card in getattr(event, "table", ())}
            may_see |= {*view["hand"], *view["played"]}
            assert deck & set(re.findall("[0-9a-f]{16}", json.dumps(update))) <= may_see
            assert len(view["hand"]) <= (6 if view["you"] else 0)
            numbers += [event["number"] for event in update["events"]]
            if view["ending"] and numbers[-1] == view["number"]:
                return numbers, view

    await party.direct(c.StartGame())
    end, (numbers, seats), (_, spectators) = await asyncio.gather(
        party.finish(), *map(inspect, sockets)
    )
    assert numbers == list(range(1, end.number + 1))
    assert (tuple(seats["hand"]), spectators["hand"]) == ((await party.view("p2")).hand, [])


async def test_a_second_socket_has_the_same_seat_and_resumes_after_its_number(connect, client):
    party = await Party.seat(client)
    now = await party.reach("clue")
    old = await connect(party.game, token=party.tokens["p1"])
    hand = (await next_of(old, "Update"))["view"]["hand"]
    new = await connect(party.game, token=party.tokens["p1"], after=now.number - 1)
    update = await next_of(new, "Update")
    assert ([e["number"] for e in update["events"]], update["view"]["hand"]) == ([now.number], hand)

    clue = {"type": "GiveClue", "id": "once", "round": 1, "card": hand[0], "clue": "x"}
    replies = []
    for ws in (old, new):
        await ws.send_json({"type": "Send", "command": clue})
        replies.append(await next_of(ws, "Reply"))
    assert replies[0] == replies[1]
    assert (replies[0]["id"], replies[0]["reply"]["type"]) == ("once", "Accepted")


async def test_a_socket_loses_the_hand_when_its_player_is_removed(connect, client):
    party = await Party.seat(client)
    await party.reach("clue")
    ws = await connect(party.game, token=party.tokens["p2"])
    assert (await next_of(ws, "Update"))["view"]["hand"]
    await party.direct(c.RemovePlayer("p2"))
    assert (await next_of(ws, "Update"))["view"]["hand"] == []


async def test_a_bad_message_is_refused_and_the_socket_lives_on(connect, client):
    party = await Party.seat(client, start=False)
    ws = await connect(party.game, chat_after=0)
    for text, code in (("{", "malformed"), (" " * 70_000, "too_large")):
        await ws.send_str(text)
        assert (await next_of(ws, "Reply"))["reply"]["code"] == code
    await ws.send_json({"type": "Send", "command": {"type": "Typo", "id": "mine"}})
    assert (await next_of(ws, "Reply"))["id"] == "mine"
    await ws.send_json({"type": "Say", "text": "still here", "name": "Onlooker"})
    assert (await next_of(ws, "ChatMessage"))["text"] == "still here"


async def test_a_socket_for_no_game_is_told_so_and_closed(connect):
    ws = await connect("000000000000")
    assert (await ws.receive_json())["code"] == "no_such_game"
    assert (await ws.receive()).type == aiohttp.WSMsgType.CLOSE


@pytest.mark.parametrize(("preset", "players"), [("modern", 3), ("odyssey", 7)])
async def test_a_seats_view_shows_its_own_moves_whichever_device_made_them(
    connect, client, preset, players
):
    party = await Party.seat(client, players, preset=preset)
    ws, shown = await connect(party.game, token=party.tokens["p2"]), {"number": 0}
    while (await party.reach("clue", "submit", "vote")).round < 5:
        own = await party.view("p2")
        while shown["number"] < own.number:
            shown = (await next_of(ws, "Update"))["view"]
        assert shown == json.loads(encode(own))
        if own.awaited[0] != "p2" or own.round == 3:
            await party.move(own.awaited[0])
            continue
        others = [card for card in own.table if card not in own.played]
        move = {
            "clue": c.GiveClue(own.round, own.hand[-1], "a clue"),
            "submit": c.SubmitCard(own.round, own.hand[-1]),
            "vote": others and c.CastVote(own.round, *others[: 1 + (players > 6)]),
        }[own.phase]
        await ws.send_str(encode(Send(move)).decode())
        shown = (await next_of(ws, "Update"))["view"]


async def test_a_socket_learns_that_the_game_went_back_whether_open_or_opened_later(
    connect, client, nc
):
    party = await Party.seat(client, 1, start=False)
    backup = await party.view()
    after = (await party.direct(c.AddBot("Lost"))).number
    open_all_along = await connect(party.game)
    stamp = (await next_of(open_all_along, "Update"))["stamp"]

    async def starts_again(ws):
        update = await next_of(ws, "Update")
        history = json.loads(encode(await client.history(party.game)))
        assert (update["went_back"], update["events"]) == (True, history)
        assert update["view"] == json.loads(encode(await party.view()))
        return update["stamp"]

    await go_back(nc, party, backup)
    await starts_again(open_all_along)
    await starts_again(await connect(party.game, after=after))
    await party.direct(c.AddBot("Kept"))
    stamp = await starts_again(await connect(party.game, after=after, stamp=stamp))
    assert (await next_of(open_all_along, "Update"))["stamp"] == stamp
    level = await next_of(await connect(party.game, after=after, stamp=stamp), "Update")
    assert (level["events"], "went_back" in level) == ([], False)

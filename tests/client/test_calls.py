import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Site

from dixit_client import Client, RefusedError, new_token
from dixit_schemas import commands as c
from tests.support.party import Party


async def refusal(call):
    with pytest.raises(RefusedError) as caught:
        await call
    return caught.value


async def test_both_ways_give_the_same_answers(adapter, direct):
    party = await Party.seat(adapter)
    token = next(iter(party.tokens.values()))
    await party.reach("clue")
    said = await adapter.say(party.game, "Good luck ☘", token)
    deck = await direct.deck()

    assert await adapter.ready()
    assert await adapter.view(party.game, token) == await direct.view(party.game, token)
    assert await adapter.history(party.game, 2) == await direct.history(party.game, 2)
    assert await adapter.chat(party.game) == [said]
    assert await adapter.decks() == await direct.decks()
    assert await adapter.deck() == await adapter.deck(deck.info.name) == deck
    card = deck.info.id, deck.cards[0].id
    assert await adapter.picture(*card) == await direct.picture(*card)
    assert [summary.game async for summary in adapter.games()] == [party.game]


async def test_both_ways_refuse_alike(adapter):
    game = (await adapter.open_table()).game
    calls = {
        "no_such_game": [adapter.view("../decks"), adapter.view("0" * 12)],
        "no_such_deck": [adapter.deck("no/such deck?")],
        "bad_token": [adapter.view(game, t) for t in ("", "short", "a\nb" * 10, "é" * 30)],
        "forbidden": [adapter.view(game, seat="p1")],
        "malformed": [adapter.page(game, -1)],
        "too_large": [adapter.join(game, "x" * 70_000), adapter.join(game, "x" * 2**21)],
        "not_owner": [adapter.send(game, c.StartGame(), new_token())],
    }
    for code, each in calls.items():
        assert {(await refusal(call)).code for call in each} == {code}


async def test_a_lost_answer_makes_no_second_table_even_with_no_token(adapter, direct, wire):
    wire.cut_at = b'"Accepted"'
    created = await adapter.create(c.CreateGame())

    assert wire.cut_at is None
    assert [summary.game async for summary in direct.games()] == [created.game]
    assert (await direct.view(created.game, created.token)).you_own


@pytest.mark.parametrize("way", ["http"])
async def test_a_lost_answer_makes_no_second_seat_even_with_no_token(adapter, direct, wire):
    game = (await direct.open_table()).game
    wire.cut_at = b'"Accepted"'
    joined = await adapter.send(game, c.JoinGame("Eva"))

    view = await direct.view(game, joined.token)
    assert wire.cut_at is None
    assert [player.id for player in view.players] == [view.you] == [joined.player]


@pytest.mark.parametrize("way", ["http"])
async def test_a_call_that_gave_up_can_be_sent_again_safely(connect, direct, wire):
    game = (await direct.open_table()).game
    async with connect(patience=0) as impatient:
        wire.cut_at = b'"Accepted"'
        error = await refusal(impatient.send(game, c.JoinGame("Eva")))
    assert error.retryable

    await direct.send(game, error.request.command, error.request.token)
    assert [player.name for player in (await direct.view(game)).players] == ["Eva"]


async def test_an_unknown_refusal_code_is_still_a_refusal(adapter, wire):
    wire.rewrites = {b"no_such_game": b"out_to_lunch"}
    error = await refusal(adapter.view("0" * 12))
    assert (error.code, error.retryable) == ("out_to_lunch", False)


async def test_a_closed_client_says_so_and_does_not_retry(connect):
    async with connect() as client:
        game = (await client.open_table()).game
    for call in (client.view(game), anext(client.updates(game)), anext(client.feed())):
        assert "closed" in str(await refusal(call))


async def test_a_wrong_address_is_named_at_once(connect, wire):
    wire.cut()
    error = await refusal(connect().__aenter__())
    assert "cannot be reached" in str(error)
    assert f"127.0.0.1:{wire.port}" in str(error)


async def test_another_site_is_not_taken_for_a_host_and_cannot_redirect_the_credentials():
    asked = []

    async def elsewhere(request):
        asked.append(request.path)
        raise web.HTTPFound("/elsewhere")

    app = web.Application()
    app.router.add_get("/{path:.*}", elsewhere)
    async with Site(app) as site:
        error = await refusal(Client.http(str(site.make_url("")), "a:b").__aenter__())
    assert "Check the address" in str(error)
    assert asked == ["/api/adapter"]


async def test_a_proxy_that_has_lost_the_host_is_retried():
    answers = [web.Response(status=502, text="<h1>Bad Gateway</h1>") for _ in range(3)]
    answers.append(web.json_response({"type": "Decks", "decks": [], "later": True}))

    async def proxy(request):
        return answers.pop(0)

    app = web.Application()
    app.router.add_get("/{path:.*}", proxy)
    async with Site(app) as site, Client.http(str(site.make_url(""))) as client:
        assert await client.decks() == ()


async def test_a_cancelled_call_stops_whenever_the_cancellation_comes(direct):
    game = (await direct.open_table()).game

    async def ask_for_ever():
        while not asyncio.current_task().cancelling():
            await direct.view(game)

    for turns in range(200):
        task = asyncio.create_task(ask_for_ever())
        for _ in range(turns + 1):
            await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task])
        assert task.cancelled()

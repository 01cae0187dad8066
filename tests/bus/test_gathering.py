"""Commits that follow one another at once reach the feed as one page."""

from msgspec import json

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store import layout
from dixit_game import referee
from dixit_schemas import commands as c
from dixit_schemas import subjects
from dixit_schemas.events import GameEnded
from tests.support.party import Party
from tests.support.table import GAME, Table
from tests.support.waiting import PATIENCE, eventually


async def types_in_next_page(feed):
    return [event["type"] for event in json.decode((await feed.next_msg(PATIENCE)).data)["events"]]


async def test_the_last_card_waits_for_the_table_that_it_completes(nats, monkeypatch):
    monkeypatch.setattr(referee, "_GATHER_SECONDS", 100 * PATIENCE)
    table = Table()
    table.play_round()
    kinds = [type(commit.events[0]).__name__ for commit in table.commits]
    *before, last_card, laid_out = table.commits[: kinds.index("CardsRevealed") + 1]
    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        host, sequence = referee.Referee(nc), 0
        for commit in before:
            sequence = await host.log.append(GAME, commit, sequence)
        feed = await nc.subscribe(subjects.feed(subjects.ALL, GAME))
        async with host.running():
            await eventually(lambda: host.following)
            await host.visit(GAME)
            assert await types_in_next_page(feed) == ["CardSubmitted"]
            async with host.open(GAME) as held:
                await host.commit(held, last_card.events, last_card.time)
            await host.log.append(GAME, laid_out, held.sequence)
            assert await types_in_next_page(feed) == ["CardSubmitted", "CardsRevealed"]


async def test_the_end_is_published_before_the_index_says_so_however_many_requests_wait(
    nats, monkeypatch
):
    monkeypatch.setattr(referee, "_GATHER_SECONDS", 100 * PATIENCE)
    table = Table()
    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        host, sequence = referee.Referee(nc), 0
        for commit in table.commits:
            sequence = await host.log.append(GAME, commit, sequence)
        async with host.open(GAME) as held:
            held.users += 1
            await host.commit(held, [GameEnded("abandoned", ())], table.now)
            while host.has_work(held.state):
                await host.work(held, held.state)
        entry = await host.index.get(GAME)
        assert (entry.awake, entry.published) == (False, held.number)


async def test_a_move_is_published_even_if_what_it_waits_for_never_comes(
    own_host, own_nc, own_client
):
    party = await Party.seat(own_client, start=False)
    own_host.kill("deck")
    feed = await own_nc.subscribe(subjects.feed(subjects.ALL, party.game))
    await party.direct(c.StartGame())
    while "GameStarted" not in await types_in_next_page(feed):
        pass
    assert (await party.view()).phase == "dealing"

"""A deadline waits for the adapter of those who have yet to move, but never for long."""

import asyncio

import pytest

from dixit_client import Client
from dixit_game.adapter_outages import PATIENCE_SECONDS
from dixit_schemas import commands as c
from dixit_schemas import public as p
from tests.sim.test_scenarios import world  # noqa: F401
from tests.support.party import Party

WAIT = 20
LONGEST = WAIT + PATIENCE_SECONDS


class Adapter:
    """Four of its players are voting. Only `web` looks on, since any request is a sign of life."""

    def __init__(self, world):  # noqa: F811
        self.world, self.client = world, Client.on(world.nc, "chat")

    async def voting(self):
        self.party = await Party.seat(self.client, vote_seconds=WAIT)
        self.voters = (await self.party.play_until("vote")).awaited
        return self

    async def follow(self, seconds):
        async def read():
            async for _ in self.client.feed():
                pass

        reading = asyncio.create_task(read())
        await asyncio.sleep(seconds)
        reading.cancel()

    async def has_passed(self):
        return bool(await self.world.events(self.party, p.DeadlinePassed))


@pytest.fixture
def scene(world):  # noqa: F811
    async def play(scenario):
        await scenario(await Adapter(world).voting())

    return lambda scenario: world.run(lambda: play(scenario))


@pytest.mark.parametrize(("up", "down"), [(1, 60), (WAIT - 0.5, 7), (1, WAIT - 3)])
def test_players_get_their_time_again_after_their_adapters_outage(scene, up, down):
    async def scenario(adapter):
        await adapter.follow(up)
        await asyncio.sleep(down)
        await adapter.follow(WAIT - 1)
        assert not await adapter.has_passed()
        await adapter.party.move(adapter.voters[0])
        await adapter.follow(4)
        [passed] = await adapter.world.events(adapter.party, p.DeadlinePassed)
        assert passed.late == adapter.voters[1:]

    scene(scenario)


@pytest.mark.parametrize("follows", [True, False])
def test_a_deadline_is_kept_for_an_adapter_that_is_there_or_that_never_follows(scene, follows):
    async def scenario(adapter):
        await (adapter.follow if follows else asyncio.sleep)(WAIT + 2)
        assert await adapter.has_passed()
        assert len(await adapter.world.events(adapter.party, p.DeadlineSet)) == 2

    scene(scenario)


def test_an_adapter_that_stays_away_is_waited_for_once(scene):
    async def scenario(adapter):
        await adapter.follow(1)
        await asyncio.sleep(LONGEST - 3)
        assert not await adapter.has_passed()
        await asyncio.sleep(5)
        assert await adapter.has_passed()
        await adapter.party.play_until("vote")
        await asyncio.sleep(WAIT + 1)
        assert len(await adapter.world.events(adapter.party, p.DeadlinePassed)) == 2

    scene(scenario)


def test_an_adapter_that_keeps_crashing_cannot_hold_a_table(scene):
    async def scenario(adapter):
        for _ in range((WAIT + LONGEST + WAIT) // 10 + 1):
            await adapter.follow(1)
            await asyncio.sleep(9)
        assert await adapter.has_passed()

    scene(scenario)


def test_nobody_waits_for_an_adapter_whose_players_have_moved(scene):
    async def scenario(adapter):
        late, *others = adapter.voters
        token, ticket = adapter.party.tokens[late], "a ticket to the browser"
        await adapter.party.send(late, c.OfferSeat(late, ticket))
        await adapter.world.client.send(adapter.party.game, c.TakeSeat(ticket), token + "2")
        await asyncio.gather(*map(adapter.party.move, others))
        await adapter.follow(1)
        await asyncio.sleep(WAIT)
        assert await adapter.has_passed()

    scene(scenario)


def test_an_adapter_that_starts_later_than_the_host_gets_its_own_grace(scene):
    async def scenario(adapter):
        await adapter.world.host.kill("game-1")
        await asyncio.sleep(600)
        adapter.world.host.start("game-1")
        await asyncio.sleep(WAIT - 5)
        await adapter.follow(WAIT - 1)
        assert not await adapter.has_passed()

    scene(scenario)

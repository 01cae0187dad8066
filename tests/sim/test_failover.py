"""What a cluster drops or an instance leaves undone. The seconds are the virtual clock's."""

import asyncio
from contextlib import asynccontextmanager

import pytest
from msgspec import json

from dixit_bus import clock
from dixit_bus.jetstream.requests import any_answer, request
from dixit_schemas import commands as c
from dixit_schemas import public as p
from dixit_schemas import subjects
from dixit_schemas.requests import CommandRequest
from tests.sim.test_scenarios import world  # noqa: F401
from tests.support.party import Party

# ruff: noqa: F811


def lose_the_next(world, lost_kind, word):
    usual, losses = world.server.fate, [(0, 0)]
    world.server.fate = lambda kind, subject: (
        losses.pop() if losses and kind == lost_kind and word in subject else usual(kind, subject)
    )
    return losses


@pytest.mark.parametrize(
    ("kind", "word"), [("request", ".command."), ("append", ".log."), ("ack", ".log.")]
)
def test_a_move_that_is_dropped_on_its_way_is_soon_stored_once(world, kind, word):
    async def scenario():
        party = await Party.seat(world.client)
        voter, *_ = (await party.play_until("vote")).awaited
        losses = lose_the_next(world, kind, word)
        async with asyncio.timeout(1):
            await party.move(voter)
        assert not losses
        assert len(await world.events(party, p.VoteCast)) == 1

    world.run(scenario)


def test_a_repeated_append_is_not_taken_for_another_writers(world):
    """A command with no id has no receipt, so deciding it again would carry it out twice."""

    async def scenario():
        party = await Party.seat(world.client, players=1, start=False)
        lose_the_next(world, "ack", ".log.")
        subject = subjects.ask_game("web", "command", party.game)
        asked = json.encode(CommandRequest(c.AddBot(), party.owner))
        assert json.decode(await request(world.nc, subject, asked, 10))["code"] == "unavailable"
        assert len((await party.view()).players) == 2

    world.run(scenario)


def test_a_cluster_that_is_still_storing_the_last_commit_holds_nothing_up(world, monkeypatch):
    """It refuses the next append, although no other writer came first."""

    async def scenario():
        party = await Party.seat(world.client)
        voters = (await party.play_until("vote")).awaited
        append, refused = world.server.store.append, set()

        def refuse_each_once(name, subject, data, headers):
            if ".log." not in subject or data in refused:
                return append(name, subject, data, headers)
            refused.add(data)
            return {"error": {"err_code": 10164, "description": "wrong last sequence"}}

        monkeypatch.setattr(world.server.store, "append", refuse_each_once)
        async with asyncio.timeout(1):
            await asyncio.gather(*map(party.move, voters))
            assert (await party.reach("clue")).round == 2
        assert len(refused) > len(voters)

    world.run(scenario)


def test_a_round_is_soon_scored_although_a_node_has_taken_the_consumers_along(world):
    async def scenario():
        party = await Party.seat(world.client)
        voters = (await party.play_until("vote")).awaited
        world.server.store.restart()
        async with asyncio.timeout(1):
            await asyncio.gather(*map(party.move, voters))
            assert (await party.reach("clue")).round == 2

    world.run(scenario)


def test_a_slow_host_is_not_buried_in_copies(world):
    async def scenario():
        heard = []

        async def keep(message):
            heard.append(message)

        await world.nc.subscribe("slow", cb=keep)
        asking = (request(world.nc, "slow", b"", 3, None, any_answer) for _ in range(2_000))
        await asyncio.gather(*asking, return_exceptions=True)
        assert 2_000 < len(heard) <= 2_000 + 3 * 200

    world.run(scenario)


@asynccontextmanager
async def freezing_the_holder(world, service, game):
    """Whichever of two instances holds the game. What follows may take five seconds."""
    first = world.host.services[f"{service}-1"].runtime
    holder = f"{service}-{2 if first.sharing.other_owner(game) else 1}"
    assert not first.sharing.alone
    world.host.freeze(holder, 60)
    # As node.conf has NATS do.
    world.loop.call_later(4, world.host.running[holder].cut, 60)
    async with asyncio.timeout(5):
        yield


@pytest.mark.parametrize("service", ["game", "deck", "scoring"])
def test_a_frozen_instance_loses_its_games_within_five_seconds(world, service):
    async def scenario():
        world.host.start(f"{service}-2")
        party = await Party.seat(world.client)
        *first, last = (await party.play_until("vote")).awaited
        await asyncio.gather(*map(party.move, first))
        vote = c.CastVote(1, (await party.view(last)).choices[0])
        await asyncio.sleep(8)
        async with freezing_the_holder(world, service, party.game):
            await party.send(last, vote)
            assert (await party.reach("clue")).round == 2

    world.run(scenario)


def test_a_frozen_instances_deadlines_go_on_unasked(world):
    async def scenario():
        world.host.start("game-2")
        party = await Party.seat(world.client, vote_seconds=20)
        deadline = (await party.play_until("vote")).deadline
        await asyncio.sleep(8)
        async with freezing_the_holder(world, "game", party.game):
            pass
        await asyncio.sleep((deadline - clock.now()).total_seconds() + 60)
        (passed,) = await world.events(party, p.DeadlinePassed)
        # Nobody could move for a moment, so the wait begins again when the other takes over.
        assert (passed.time - deadline).total_seconds() < 8 + 5

    world.run(scenario)

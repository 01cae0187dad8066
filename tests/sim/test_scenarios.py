"""One fault at a time, placed exactly, against the real services on a virtual clock."""

import asyncio
from datetime import timedelta
from random import Random

import pytest
from msgspec.structs import replace

from dixit_bus import clock
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_client import Client, new_token
from dixit_schemas import commands as c
from dixit_schemas import public as p
from dixit_schemas import tournament_commands as tc
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.events import NothingChanged
from dixit_schemas.tournament_setup import Setup
from dixit_schemas.tournament_views import TournamentView
from infra.sim.host import GATEWAY, Host
from infra.sim.loop import Process, VirtualLoop
from infra.sim.network import Server
from infra.sim.planted import PLANTED
from infra.sim.run import virtual_world
from tests.support.party import Party

HOUR = 3600


class World:
    def __init__(self):
        self.errors, self.offset = [], 0
        self.loop, self.server = VirtualLoop(self.errors.append), Server(Random(1))

    def run(self, scenario, idle_seconds=60):
        async def main():
            self.host = Host(self.loop, self.server, idle_seconds)
            for name in ("game-1", "deck-1", "scoring-1", "tournament-1", GATEWAY):
                self.host.start(name)
            self.nc = self.server.connect(Process("test"))
            self.client = Client.on(self.nc, "web")
            # Until the services have started, and have taken their second look at the index.
            await asyncio.sleep(8)
            try:
                return await scenario()
            finally:
                for name in list(self.host.running):
                    await self.host.kill(name)

        with virtual_world(self.loop, 1, self.errors.append, lambda: self.offset):
            return self.loop.run(main())

    async def events(self, party, kind):
        return [event for event in await self.client.history(party.game) if isinstance(event, kind)]

    def serve_stale_reads(self, old, seconds):
        store, until = self.server.store, self.loop.time() + seconds
        store.read_from = lambda name, _: (
            old if name != layout.ROLL and self.loop.time() < until else store.streams
        )[name]


@pytest.fixture
def world():
    world = World()
    yield world
    assert world.errors == []


def after_a_stale_read_of_the_last_vote(world):
    """Scoring hears the last vote, but must read the votes before it from a deposed leader."""

    async def scenario():
        party = await Party.seat(world.client)
        *first, last = (await party.play_until("vote")).awaited
        old = world.server.store.backup()
        await asyncio.gather(*map(party.move, first))
        await asyncio.sleep(0.1)
        world.host.services["scoring-1"].runtime.in_memory.clear()
        world.serve_stale_reads(old, seconds=1)
        await party.send(last, c.CastVote(1, (await view_in_memory(party, last)).choices[0]))
        await asyncio.sleep(20)
        return (await party.view()).phase

    async def view_in_memory(party, player):
        return await world.client.view(party.game, party.tokens[player], at_least=1)

    return world.run(scenario)


def test_a_service_that_reads_a_stale_log_after_the_last_vote_still_scores(world):
    assert after_a_stale_read_of_the_last_vote(world) == "clue"


def test_believing_that_read_leaves_the_game_stuck(world):
    with PLANTED["a stale read is believed"]():
        assert after_a_stale_read_of_the_last_vote(world) == "scoring"


def test_a_service_that_starts_under_a_deposed_leader_looks_again(world):
    async def scenario():
        party = await Party.seat(world.client)
        view = await party.play_until("vote")
        await world.host.kill("scoring-1")
        old = world.server.store.backup()
        await asyncio.gather(*map(party.move, view.awaited))
        # Only the games' messages are old: the follower begins at the true end.
        old[layout.GAMES].last_sequence = world.server.store.streams[layout.GAMES].last_sequence
        world.serve_stale_reads(old, seconds=2)
        world.host.start("scoring-1")
        await asyncio.sleep(20)
        assert (await party.view()).round == 2

    world.run(scenario)


def test_a_game_loads_although_the_index_says_that_it_begins_past_its_end(world):
    async def scenario():
        party, index = await Party.seat(world.client), Index(world.nc)
        await party.reach("clue")
        await world.host.kill("game-1")
        await index.put(replace(await index.get(party.game), first_sequence=10_000))
        world.host.start("game-1")
        assert (await party.play_until("vote")).round == 1

    world.run(scenario)


@pytest.mark.parametrize("state", ["in memory", "asleep", "host down"])
def test_a_deadline_keeps_its_length_when_the_clock_is_set_back(world, state):
    async def scenario():
        party = await Party.seat(world.client, vote_seconds=200)
        await party.play_until("vote")
        await asyncio.sleep(20)
        if state == "host down":
            await world.host.kill("game-1")
        world.offset = -HOUR
        if state == "host down":
            world.host.start("game-1")
        await asyncio.sleep(5)
        # With the host down, only the log says how long the wait was, so it begins again.
        left = 200 - (5 if state == "host down" else 25)
        shown = (await party.view()).deadline - clock.now()
        assert abs(shown - timedelta(seconds=left)) < timedelta(seconds=1)
        await asyncio.sleep(left - 2)
        assert await world.events(party, p.DeadlinePassed) == []
        await asyncio.sleep(4)
        assert len(await world.events(party, p.DeadlinePassed)) == 1

    world.run(scenario, idle_seconds=2 if state == "asleep" else 60)


def test_a_commit_made_after_the_clock_was_set_back_does_not_hide_that(world):
    async def scenario():
        party, log = await Party.seat(world.client, vote_seconds=30), GameLog(world.nc)
        view = await party.play_until("vote")
        await world.host.kill("game-1")
        world.offset = -HOUR
        receipt = Commit(FORMAT, view.number + 1, clock.now(), "game", (NothingChanged(),))
        await log.append(party.game, receipt, (await log.last(party.game)).sequence)
        world.host.start("game-1")
        await asyncio.sleep(35)
        assert len(await world.events(party, p.DeadlinePassed)) == 1

    world.run(scenario)


def test_a_new_game_that_a_deposed_leader_lacks_is_not_taken_for_lost(world):
    async def scenario():
        old = world.server.store.backup()
        party = await Party.seat(world.client, start=False)
        world.host.services["deck-1"].runtime.in_memory.clear()
        world.serve_stale_reads(world.server.store.streams | {layout.GAMES: old[layout.GAMES]}, 2)
        await party.direct(c.StartGame())
        assert (await party.reach("clue")).round == 1

    world.run(scenario)


async def start_tournament(service):
    organiser, setup = new_token(), Setup(round_seconds=100, table_size=4)
    id = (await service.create(tc.CreateTournament("Open", setup), organiser)).tournament
    await service.enter(id, [tc.NewEntrant(name) for name in "ABCD"], organiser)
    await service.send(id, tc.StartRound(), organiser)
    return id


def test_a_result_is_not_recorded_for_a_game_whose_end_a_restore_took_back(world):
    async def scenario():
        server, service = world.server, world.client.tournaments
        id = await start_tournament(service)
        await asyncio.sleep(1)
        (subject,) = server.store.streams[layout.GAMES].by_subject
        before_the_end, usual = server.store.backup(), server.fate
        server.fate = lambda kind, subject: (int(".log.tournament." not in subject), 0)
        await Client.on(world.nc, "operator").send(subject.rpartition(".")[2], c.AbandonGame())
        await asyncio.sleep(1)
        server.fate = usual
        server.store.restart(before_the_end)
        for connection in server.connections:
            connection.cut(0.5)
        await asyncio.sleep(10)
        assert (await service.read(id, TournamentView)).tables_playing == 1

    world.run(scenario)


def test_a_tournaments_round_keeps_its_length_too(world):
    async def scenario():
        service = world.client.tournaments
        id = await start_tournament(service)
        await asyncio.sleep(10)
        world.offset = -HOUR
        await asyncio.sleep(88)
        assert not (await service.read(id, TournamentView)).time_called
        await asyncio.sleep(4)
        assert (await service.read(id, TournamentView)).time_called

    world.run(scenario)


@pytest.mark.parametrize("frozen_at", [1, 19.9])
def test_nobody_loses_a_turn_while_the_only_gateway_is_frozen(world, frozen_at):
    async def scenario():
        party = await Party.seat(world.client, vote_seconds=20)
        deadline = (await party.play_until("vote")).deadline
        await asyncio.sleep((deadline - clock.now()).total_seconds() - 20 + frozen_at)
        world.host.freeze(GATEWAY, 100)
        await asyncio.sleep(100 + 18)
        assert await world.events(party, p.DeadlinePassed) == []
        assert sum(event.grace for event in await world.events(party, p.DeadlineSet)) == 1
        await asyncio.sleep(4)
        assert len(await world.events(party, p.DeadlinePassed)) == 1

    world.run(scenario)


def test_a_follower_that_fails_is_reported_and_started_again(world):
    async def scenario():
        party = await Party.seat(world.client)
        await party.play_until("vote")
        follower = world.host.services["scoring-1"].runtime.follower
        hear = follower._hear

        def fail_once(*heard):
            follower._hear = hear
            raise RuntimeError("a bug")

        follower._hear = fail_once
        assert (await party.play_until("vote", round=3)).round == 3

    world.run(scenario)
    assert "a bug" in world.errors.pop()

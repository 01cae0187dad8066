"""Idle and finished games leave memory, and come back when they are needed."""

import asyncio
from datetime import UTC, datetime, timedelta

from dixit_bus.errors import Conflict
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_bus.store.log import partition
from dixit_game.referee import Referee
from dixit_schemas import events as e
from tests.support.table import GAME, RUBY, Table
from tests.support.waiting import eventually


async def store(nc, commits):
    log, sequence = GameLog(nc), 0
    for commit in commits:
        sequence = await log.append(GAME, commit, sequence)


async def test_a_sleeping_games_alarm_is_set_after_a_restart_without_loading_it(nats):
    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        table = Table(start=False, players=0, lobby_seconds=3600)
        await store(nc, table.commits[:1])
        first = Referee(nc)
        first.idle_seconds = 0.01
        async with first.running():
            first.wake(GAME)
            await eventually(lambda: not first.in_memory, "the idle game to leave memory")
        entry = await Index(nc).get(GAME)
        assert not entry.awake
        assert entry.wake_at > datetime.now(UTC)

        second = Referee(nc)
        async with second.running():
            await eventually(lambda: second.alarms.when(GAME) == entry.wake_at)
            assert not second.in_memory


async def test_a_finished_game_leaves_memory_and_the_list_that_start_up_reads(nats):
    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        table = Table(target_score=1)
        table.play_round()
        host = Referee(nc)
        host.idle_seconds = 0.01
        await store(nc, table.commits)
        async with host.running():
            host.wake(GAME)
            await eventually(lambda: Index(nc).streams["over"].last_sequence())
            await eventually(lambda: not host.in_memory)
        assert [entry async for _, entry in Index(nc).scan("live")] == []
        assert (await Index(nc).get(GAME)).ending == "target_score"


async def test_of_two_racing_appends_one_loses(nc):
    log, commit = GameLog(nc), Table().commits[0]
    races = (log.append("RACE00000000", commit, 0) for _ in range(2))
    outcomes = await asyncio.gather(*races, return_exceptions=True)
    assert sorted(isinstance(outcome, Conflict) for outcome in outcomes) == [False, True]


def test_the_partition_function_is_fixed_for_good():
    # FNV-1a's published test vectors end in these bytes.
    assert [partition(id) for id in ("", "a", "foobar")] == [0xC5, 0x2C, 0x68]


async def test_a_move_that_comes_before_the_log_is_followed_again_fires_no_deadline(nats):
    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        table = Table(submit_seconds=60)
        table.tell()
        await store(nc, table.commits)
        host, long_after = Referee(nc), table.now + timedelta(days=1)
        async with host.open(GAME) as held:
            commit = await host.commit(
                held, [e.CardSubmitted(RUBY, table.hand(RUBY)[0])], long_after
            )
        await host.tasks.aclose()
        grace = e.DeadlineSet("submit", long_after + timedelta(seconds=60), grace=True)
        assert commit.events[1:] == (grace,)


async def test_memory_that_is_ahead_of_the_log_is_read_again(nats):
    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        commits = Table().commits[:3]
        await store(nc, commits)
        loaded = LoadedStream(GAME, GameLog(nc), Referee(nc).fold)
        await loaded.catch_up()
        # As if the server had lost the last commit.
        await GameLog(nc).stream.delete(loaded.sequence)
        assert await loaded.catch_up()
        assert (loaded.number, await loaded.catch_up()) == (commits[1].last_number, False)

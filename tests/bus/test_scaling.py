import asyncio
from collections import Counter

import pytest
from msgspec import json

from dixit_bus.cluster.sharing import owners_among
from dixit_bus.errors import SetupError
from dixit_bus.jetstream.requests import request
from dixit_bus.jetstream.server import Server, check_version, connected
from dixit_bus.runtime.backpressure import Backpressure
from dixit_bus.store import game_log, layout
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.log import PARTITIONS
from dixit_game.referee import Referee
from tests.support.hosts import held_by_each
from tests.support.party import Party
from tests.support.table import GAME, Table
from tests.support.waiting import eventually


def test_an_instance_that_comes_takes_a_fair_share_and_moves_nothing_else():
    before, after = owners_among(["a", "b", "c"]), owners_among(["a", "b", "c", "d"])
    assert all(new in (old, "d") for old, new in zip(before, after, strict=True))
    assert all(share > PARTITIONS / 6 for share in Counter(after).values())


def test_replicas_are_refused_on_a_server_that_cannot_guard_them():
    check_version((2, 10, 27))
    with pytest.raises(SetupError, match=r"2\.11\.0 or later"):
        check_version((2, 10, 27), replicas=3)


async def test_two_instances_divide_the_games_and_one_takes_over_when_the_other_dies(
    own_host, own_nc, own_client
):
    for name in ("game", "deck"):
        own_host.start(name, f"second {name}")
    parties = [await Party.seat(own_client, target_score=5) for _ in range(24)]

    async def divided(service):
        await asyncio.gather(*(party.play_until("vote") for party in parties))
        held = await held_by_each(own_nc, service, 2)
        return min(held) > 0 and sum(held) <= len(parties)

    for name in ("game", "deck"):
        await eventually(lambda name=name: divided(name), f"the {name} instances to divide")
    for name in ("game", "deck"):
        own_host.kill(name)
    ends = await asyncio.gather(*(party.finish() for party in parties))
    assert {end.ending for end in ends} == {"target_score"}


async def test_a_slow_game_gets_a_snapshot_that_reads_as_the_log_does(nats, monkeypatch):
    monkeypatch.setattr(game_log, "SLOW_SPREAD", 2)
    table, other = Table(), Table(seed=2)
    for each in (table, other):
        each.play_round()
    half = len(table.commits)
    table.play_round()

    async def store(commits, sequence=0):
        for commit in commits:
            sequence = await log.append(GAME, commit, sequence)
        return sequence

    async def read():
        return [log.decode(stored) for stored in await log.read(GAME)]

    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        log, host = GameLog(nc), Referee(nc)
        host.idle_seconds = 0.01
        sequence = await store(table.commits[:half])
        async with host.running():
            host.wake(GAME)
            await eventually(lambda: not host.in_memory)
        assert len(await log.snapshots.get(await log.last(GAME))) == half
        await store(table.commits[half:], sequence)
        assert await read() == table.commits

        # A snapshot that outlives its log is not taken for the next log's beginning.
        await log.stream.purge(log.subject(GAME))
        await store(other.commits)
        assert await read() == other.commits


def test_no_adapter_or_game_can_take_every_place():
    fairness = Backpressure()
    assert sum(fairness.enter("noisy", "ONE") for _ in range(5_000)) == 300
    assert sum(fairness.enter("noisy", str(game)) for game in range(5_000)) == 700
    assert fairness.enter("quiet", "OTHER")
    assert sum(fairness.enter("web", None) for _ in range(5_000)) == 2_999
    fairness.leave("noisy", "ONE")
    assert fairness.enter("quiet", "ONE")


async def test_a_flood_at_one_table_is_told_to_retry_while_another_plays_on(client, nc):
    flooded, other = [await Party.seat(client, target_score=2) for _ in range(2)]
    subject = f"dixit.api.noisy.view.{flooded.game}"
    flood = asyncio.gather(*(request(nc, subject, b"", 90) for _ in range(5_000)))
    replies, end = await asyncio.gather(flood, other.finish())
    assert {json.decode(reply).get("code") for reply in replies} == {None, "unavailable"}
    assert end.ending == "target_score"

"""One contract, held against the real server and the simulation's, so that they cannot drift."""

import asyncio
from contextlib import aclosing
from random import Random

import nats.errors
import pytest

from dixit_bus.errors import Conflict, Unavailable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.requests import request
from dixit_bus.jetstream.server import Server as Address
from dixit_bus.jetstream.server import connected
from dixit_bus.jetstream.shared_syncs import SharedSyncs
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from infra.sim.loop import Process, VirtualLoop
from infra.sim.network import Server
from tests.support.waiting import PATIENCE, eventually

A, B, C = "dixit.log.game.1.A", "dixit.log.game.2.B", "dixit.log.game.3.C"
CLAUSES = []


def clause(test):
    CLAUSES.append(test)
    return test


async def scanned(stream, pattern, start=1):
    return [stored.sequence async for stored in stream.scan(pattern, start)]


@clause
async def an_append_is_guarded_by_its_own_subjects_last_sequence(nc, restart):
    games = Stream(nc, layout.GAMES)
    assert [await games.append(s, b"x", after=0) for s in (A, B)] == [1, 2]
    for wrong in (0, 2, 3):
        with pytest.raises(Conflict):
            await games.append(A, b"y", after=wrong)
    races = [games.append(A, data, after=1) for data in (b"first", b"second")]
    won, lost = await asyncio.gather(*races, return_exceptions=True)
    assert (won, type(lost), await games.last(A)) == (3, Conflict, Stored(A, 3, b"first"))


@clause
async def a_batch_is_stored_whole_or_not_at_all(nc, restart):
    games = Stream(nc, layout.GAMES)
    assert await games.takes_batches()
    assert await games.append_batch([(A, b"a", 0), (B, b"b", 0)]) == 2
    with pytest.raises(Conflict):
        await games.append_batch([(C, b"c", 0), (A, b"late", 0), (B, b"b", 2)])
    assert [await games.last(s) for s in (A, B, C)] == [(A, 1, b"a"), (B, 2, b"b"), None]


@clause
async def appends_that_share_a_sync_each_get_their_own_answer(nc, restart):
    games = Stream(nc, layout.GAMES)
    subjects = [f"dixit.log.game.1.G{n}" for n in range(80)]
    await games.append(subjects[50], b"by another writer")
    syncs, racing = SharedSyncs(games), [*subjects, subjects[20]]
    appends = [syncs.append(subject, b"%d" % n, 0) for n, subject in enumerate(racing)]
    answers = await asyncio.gather(*appends, return_exceptions=True)
    assert [n for n, answer in enumerate(answers) if isinstance(answer, Conflict)] == [50, 80]
    for n in {*range(80)} - {50}:
        assert await games.at(answers[n]) == (subjects[n], answers[n], b"%d" % n)
    assert await games.last_sequence() == 80


@clause
async def messages_are_read_by_subject_and_by_sequence(nc, restart):
    games = Stream(nc, layout.GAMES)
    for subject in (A, B, A):
        await games.append(subject, b"x")
    assert [await games.last(C), await games.at(4), await games.next(B, 3)] == [None] * 3
    assert (await games.at(2), await games.next(A, 2)) == (Stored(B, 2, b"x"), Stored(A, 3, b"x"))
    assert sorted(await games.subjects("dixit.log.game.*.*")) == [A, B]
    assert (await games.last_sequence(), (await games.state()).messages) == (3, 3)


@clause
async def a_scan_goes_on_past_one_batch_and_ends(nc, restart):
    games = Stream(nc, layout.GAMES)
    await asyncio.gather(*(games.append((A, B)[n % 2], b"") for n in range(600)))
    assert await scanned(games, A, 4) == list(range(5, 600, 2))
    assert await scanned(games, C) == []


@clause
async def a_purged_subject_begins_again_but_no_sequence_is_used_twice(nc, restart):
    games = Stream(nc, layout.GAMES)
    for subject in (A, B, A, B):
        await games.append(subject, b"")
    await games.purge(A)
    for _ in range(2):
        await games.delete(4)
    assert [await games.append(A, b"", after=0), await games.append(B, b"", after=2)] == [5, 6]
    assert await scanned(games, "dixit.log.game.*.*") == [2, 5, 6]


@clause
async def an_append_can_be_held_to_the_streams_end_and_a_purge_to_a_sequence(nc, restart):
    games = Stream(nc, layout.GAMES)
    assert [await games.append_at_end(A, b"", end) for end in (0, 1, 2)] == [1, 2, 3]
    with pytest.raises(Conflict):
        await games.append_at_end(B, b"", 2)
    await games.purge(A, up_to=2)
    assert await games.counts("dixit.log.game.*.*") == {A: 1}


@clause
async def the_index_keeps_one_entry_and_membership_expires(nc, restart):
    live, members = Stream(nc, layout.LIVE), Stream(nc, layout.ROLL)
    for data in (b"old", b"new"):
        await live.append("dixit.index.live.1.A", data)
    assert await scanned(live, "dixit.index.live.*.*") == [2]
    await members.append("dixit.roll.game.one", b"")

    async def expired():
        return not await members.subjects("dixit.roll.game.*")

    assert not await expired()
    await eventually(expired)


@clause
async def a_follower_hears_its_subjects_once_and_in_order_through_a_restart(nc, restart):
    games = Stream(nc, layout.GAMES)
    for subject in (A, B, C):
        await games.append(subject, b"")
    async with aclosing(games.follow([A, C], 2)) as batches:
        assert [stored.sequence for stored in await anext(batches)] == [3]
        await restart()

        async def appended():
            try:
                return await games.append(A, b"", after=1)
            except Unavailable:
                return None

        await eventually(appended)
        assert [stored.sequence for stored in await anext(batches)] == [4]
    assert nc.stats["reconnects"] == 1


@clause
async def a_request_goes_to_one_of_a_queue_or_is_told_that_nobody_listens(nc, restart):
    with pytest.raises(nats.errors.NoRespondersError):
        await request(nc, "ask.one", b"", PATIENCE)
    heard = []

    async def answer(message):
        heard.append(message.data)
        await message.respond(message.data)

    for _ in range(2):
        await nc.subscribe("ask.*", queue="answerers", cb=answer)
    asked = [b"1", b"2", b"3"]
    assert [await request(nc, "ask.one", data, PATIENCE) for data in asked] == asked == heard


@pytest.mark.parametrize("holds", CLAUSES, ids=lambda holds: holds.__name__)
async def test_on_the_real_server(holds, nats):
    async def restart():
        nats.kill()
        nats.start()

    async with connected(Address(nats.url)) as nc:
        await layout.prepare(nc)
        await holds(nc, restart)


@pytest.mark.parametrize("holds", CLAUSES, ids=lambda holds: holds.__name__)
def test_on_the_simulated_server(holds):
    async def main():
        server = Server(Random(1))
        nc = server.connect(Process("test"))

        async def restart():
            nc.cut(0.5)
            server.store.restart()

        await holds(nc, restart)

    VirtualLoop(pytest.fail).run(main())

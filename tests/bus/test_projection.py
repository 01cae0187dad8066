"""The projector, with a projection of its own kind: who has played in which game."""

from contextlib import asynccontextmanager

import pytest

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.projection import rows
from dixit_bus.projection.projector import Projection, Projector
from dixit_bus.store import layout
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.last_restore import note_restore
from dixit_schemas.commit import FORMAT, Commit
from dixit_schemas.events import PlayerJoined
from tests.support.table import NOON
from tests.support.waiting import eventually

ONE, TWO, THREE = "1" * 12, "2" * 12, "3" * 12


class Names(Projection):
    name = "names"

    def __init__(self, nc, version):
        self.version, self.log, self.rows = version, GameLog(nc), rows.Rows(nc, self.name)
        self.logs, self.read, self.forgot = [self.log], [], 0

    async def project(self, log, id):
        self.read.append(id)
        names = [x.name for stored in await log.read(id) for x in log.decode(stored).events]
        await self.rows.put(id, "players", " ".join(names).encode())

    def forget(self):
        self.forgot += 1

    async def found(self):
        ids = await self.rows.ids_with("players")
        return {id: (await self.rows.of(id))["players"].decode() for id in ids}


@pytest.fixture
async def store(nats):
    async with connected(Server(nats.url)) as nc:
        await layout.prepare(nc)
        yield nc


@asynccontextmanager
async def running(nc, version="1"):
    projector = Projector(nc, names := Names(nc, version))
    async with projector.running():
        await projector.caught_up()
        yield names, projector


async def join(nc, game, name):
    log = GameLog(nc)
    earlier = await log.read(game)
    commit = Commit(FORMAT, len(earlier) + 1, NOON, "game", (PlayerJoined("p", name, None, "x"),))
    await log.append(game, commit, earlier[-1].sequence if earlier else 0)


async def test_it_follows_goes_on_from_its_checkpoint_and_covers_the_archive(store):
    async with running(store) as (names, _):
        await join(store, ONE, "Ana")
        await eventually(names.found, "a row that nobody asked for")
    async with running(store):
        pass
    await join(store, TWO, "Ben")
    assert await GameLog(store).move_to_archive(TWO)
    async with running(store) as (names, _):
        assert names.read == [TWO]
        assert await names.found() == {ONE: "Ana", TWO: "Ben"}
        await rows.forget(store, ONE)
        assert await names.found() == {TWO: "Ben"}


async def test_it_is_built_again_when_discarded_restored_or_of_another_version(store):
    await join(store, ONE, "Ana")
    async with running(store) as (names, projector):
        for times, upset in enumerate((rows.discard, note_restore), 1):
            await names.rows.put(THREE, "players", b"left over")
            await upset(store)
            await projector.caught_up()
            assert (await names.found(), names.forgot) == ({ONE: "Ana"}, times)
    async with running(store, version="2") as (names, _):
        assert names.read == [ONE]


@pytest.mark.parametrize("since", [[], ["Cy"], ["Cy", "Dee"]])
async def test_it_notices_a_log_that_has_lost_its_tail_even_if_it_has_grown_again(store, since):
    await join(store, ONE, "Ana")
    await join(store, TWO, "Ben")
    async with running(store):
        pass
    await store.jetstream().delete_stream(layout.GAMES)
    await layout.prepare(store)
    await join(store, ONE, "Ana")
    for name in since:
        await join(store, THREE, name)
    async with running(store) as (names, _):
        assert await names.found() == {ONE: "Ana"} | ({THREE: " ".join(since)} if since else {})


async def test_an_unreadable_stream_stops_alone_and_two_instances_agree(store):
    log = GameLog(store)
    await log.stream.append(log.subject(ONE), b"no commit")
    async with running(store) as (names, one), running(store) as (_, other):
        for name in ("Ana", "Ben"):
            await join(store, TWO, name)
            await one.caught_up()
        await other.caught_up()
        assert await names.found() == {TWO: "Ana Ben"}

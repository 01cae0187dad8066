"""Stopping an instance, and nodes that are stopped or out of reach."""

import asyncio
import signal
from contextlib import asynccontextmanager, closing, suppress

import nats.errors
import pytest
from msgspec import json

from dixit_bus.cluster.editions import wait_for_earlier_editions
from dixit_bus.cluster.majority import staying_with_the_majority
from dixit_bus.cluster.membership import StreamMembership, direct_subject
from dixit_bus.cluster.sharing import Sharing
from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.requests import request
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.jetstream.stream import Stream
from dixit_bus.runtime import service as answering
from dixit_bus.runtime.broker_service import BrokerService
from dixit_bus.store import layout
from dixit_cli.doctor import host as doctor
from dixit_schemas.adapters import Present
from dixit_schemas.commit import EDITION
from dixit_schemas.requests import EmptyRequest
from infra.cluster.local import cluster
from tests.support.nats import LocalNats
from tests.support.waiting import PATIENCE, eventually


async def test_an_instance_that_is_stopped_takes_no_more_but_answers_what_it_has(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(answering, "_FINISH_SECONDS", PATIENCE)
    taken, may_answer = asyncio.Event(), asyncio.Event()

    async def handle(adapter, game, asked):
        if game == "SLOW":
            taken.set()
            await may_answer.wait()
        return Present()

    @asynccontextmanager
    async def setup(service):
        sharing = Sharing(StreamMembership(service.nc, "game"))
        await service.answer_shared("dixit.api.*.view.*", EmptyRequest, handle, sharing)
        yield

    async def serve():
        async with BrokerService("game", server).serving(setup):
            await asyncio.Event().wait()

    async def answers(expected):
        with suppress(nats.errors.TimeoutError):
            try:
                return expected == bool(await request(nc, "dixit.api.web.view.QUICK", b"", 1))
            except nats.errors.NoRespondersError:
                return not expected

    with closing(LocalNats(tmp_path)) as local:
        async with connected(server := Server(local.url)) as nc:
            serving = asyncio.create_task(serve())
            await eventually(lambda: answers(True))
            slow = asyncio.create_task(request(nc, "dixit.api.web.view.SLOW", b"", PATIENCE))
            await taken.wait()
            serving.cancel()
            await eventually(lambda: answers(False))
            may_answer.set()
            assert json.decode(await slow, type=Present) == Present()
            await asyncio.wait([serving])


async def test_a_service_leaves_a_node_that_can_store_nothing(tmp_path):
    with (
        closing(LocalNats(tmp_path / "a", "--cluster_name", "dixit")) as one,
        closing(LocalNats(tmp_path / "b", "--cluster_name", "dixit")) as other,
    ):
        async with connected(Server(f"{one.url},{other.url}")) as nc:
            well = other if nc.connected_url.port == one.port else one
            async with connected(Server(well.url)) as direct:
                await layout.prepare(direct)
            async with staying_with_the_majority(nc, "gateway"):
                await eventually(lambda: nc.is_connected and nc.connected_url.port == well.port)


async def test_doctor_names_a_node_that_is_down_and_one_alone_is_not_believed():
    async def found(verdict):
        with suppress(Unavailable):
            return [one.found async for one in doctor.cluster(nc) if one.verdict == verdict]

    async def is_doubted():
        try:
            await Stream(nc, layout.GAMES).last_sequence()
        except Unavailable as error:
            return "does not reach the rest of its cluster" in str(error)

    async with cluster(services=()) as running:
        first, second, third = running.nodes.values()
        async with connected(Server(running.server().url.split(",")[0])) as nc:
            assert await eventually(lambda: found("good")) == ["All 3 nodes have caught up."]
            async with running.stopped(third, signal.SIGUSR2):
                assert "nats-3: it does not answer." in await eventually(lambda: found("fault"))
                async with (
                    staying_with_the_majority(nc, "game"),
                    running.stopped(second, signal.SIGKILL),
                ):
                    await eventually(is_doubted)
            assert first.deaths == 0


@pytest.mark.parametrize(
    ("starting", "running", "says", "waits"),
    [
        ("game", "game", b"", True),
        ("game", "scoring", b"1", True),
        ("tournament", "game", b"", True),
        ("game", "game", b"%d" % EDITION, False),
        ("game", "tournament", b"", False),
        ("scoring", "game", b"", False),
    ],
)
async def test_a_writer_waits_for_the_earlier_editions_that_would_misread_it(
    tmp_path, starting, running, says, waits
):
    pings = []

    async def answer(message):
        pings.append(message)
        await message.respond(says)

    with closing(LocalNats(tmp_path)) as local:
        async with connected(Server(local.url)) as nc:
            await layout.prepare(nc)
            other = await nc.subscribe(direct_subject(running, "other", "ping"), cb=answer)
            membership = StreamMembership(nc, running)
            await membership.sign("other")
            waiting = asyncio.create_task(wait_for_earlier_editions(nc, starting))
            if waits:
                await eventually(lambda: pings)
                await Stream(nc, layout.ROLL).purge("dixit.roll.>")
                pings.clear()
                await eventually(lambda: len(pings) > 2)
                assert not waiting.done()
                await other.unsubscribe()
            await asyncio.wait_for(waiting, PATIENCE)

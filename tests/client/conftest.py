import asyncio
import secrets
from contextlib import aclosing

import pytest

from dixit_cli.supervisor.adapter_register import Register
from dixit_client import Client
from tests.client.wire import Wire
from tests.support.waiting import PATIENCE, eventually


@pytest.fixture
def name():
    return f"adapter-{secrets.token_hex(4)}"


@pytest.fixture(params=["nats", "http"])
def way(request):
    return request.param


@pytest.fixture
async def wire(host, way):
    far_end = (host.nats.host, host.nats.port) if way == "nats" else ("127.0.0.1", host.port)
    async with Wire(*far_end) as wire:
        yield wire


@pytest.fixture
async def connect(nc, name, way, wire):
    _, secret = await Register(nc).add(name, all_games=True)

    def connect(patience=PATIENCE, **options):
        url = f"{way}://127.0.0.1:{wire.port}"
        if way == "nats":
            return Client.nats(url, name, patience=patience, **options)
        return Client.http(url, f"{name}:{secret}", patience=patience, **options)

    return connect


@pytest.fixture
async def adapter(connect):
    """The client under test, at the near end of `wire`."""
    async with connect() as client:
        yield client


@pytest.fixture
def direct(nc, name):
    """The same adapter, with nothing between it and the host."""
    return Client.on(nc, name, patience=PATIENCE)


class Reading:
    def __init__(self, stream):
        self.items = []
        self.task = asyncio.create_task(self._read(stream))

    async def _read(self, stream):
        async with aclosing(stream):
            async for item in stream:
                self.items.append(item)
        return self.items

    async def until(self, condition):
        await eventually(lambda: self.task.done() or condition(self.items))
        if self.task.done():
            self.task.result()
        assert condition(self.items)

    async def stop(self):
        self.task.cancel()
        await asyncio.wait([self.task])


@pytest.fixture
async def read():
    """Collects what a stream gives, in the background."""
    readings = []

    def read(stream):
        readings.append(Reading(stream))
        return readings[-1]

    yield read
    for reading in readings:
        await reading.stop()

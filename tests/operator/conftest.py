from contextlib import closing

import pytest
from structlog.testing import capture_logs

from dixit_bus.jetstream.server import Server, connected
from dixit_bus.store.policy import write_policy
from dixit_client import Client
from dixit_schemas.policy import Policy
from tests.operator.hosts import WatchedStack, empty_store
from tests.support.command import Command
from tests.support.nats import start_nats
from tests.support.waiting import PATIENCE


@pytest.fixture(autouse=True)
def _quiet():
    """A janitor in this process must not print into the output of a command beside it."""
    with capture_logs():
        yield


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    """These tests archive, prune and cap a whole host, so they do not use everyone else's."""
    folder = tmp_path_factory.mktemp("kept")
    with closing(start_nats(folder)) as nats, closing(WatchedStack(nats, folder)) as stack:
        yield stack.wait_until_ready()


@pytest.fixture
async def kept_nc(kept):
    async with connected(Server(kept.nats.url)) as nc:
        yield nc
        await write_policy(nc, Policy())


@pytest.fixture
def kept_client(kept_nc):
    return Client.on(kept_nc, "tests", patience=PATIENCE)


@pytest.fixture
def on_kept(kept):
    return "--nats", kept.nats.url, "--data", kept.folder


@pytest.fixture
async def _store(tmp_path):
    async with empty_store(tmp_path / "store") as both:
        yield both


@pytest.fixture
def store(_store):
    """A connection to empty streams, with no service running."""
    return _store[0]


@pytest.fixture
def on_store(_store):
    return _store[1]


@pytest.fixture
def operator(host, tmp_path):
    """dixit-host, pointed at the shared host."""
    return Command(DIXIT_NATS=host.nats.url, DIXIT_DATA=tmp_path / "data")


@pytest.fixture
def bare(nats, tmp_path):
    """dixit-host, pointed at an empty server with no services."""
    return Command(DIXIT_NATS=nats.url, DIXIT_DATA=tmp_path / "data")


@pytest.fixture
def offline(tmp_path):
    """dixit-host with no host at all."""
    return Command(DIXIT_NATS=None, DIXIT_DATA=tmp_path / "data")

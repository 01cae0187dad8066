from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from dixit_bus.jetstream.server import Server, connected
from dixit_client import Client
from tests.support import nats as servers
from tests.support.hosts import CORE, Stack
from tests.support.waiting import PATIENCE

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_report_header():
    return servers.describe()


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    """Game, deck, scoring and gateway, for a file's tests that break nothing.

    Files run in any order, so one must never meet the games that another left behind.
    """
    folder = tmp_path_factory.mktemp("host")
    with (
        closing(servers.start_nats(folder)) as nats,
        closing(Stack(nats, folder, [" ".join(CORE)])) as stack,
    ):
        yield stack.wait_until_ready()


@pytest.fixture
async def nc(host):
    async with connected(Server(host.nats.url)) as connection:
        yield connection


@pytest.fixture
async def client(nc):
    return Client.on(nc, "tests", patience=PATIENCE)


@pytest.fixture
def at_a_terminal(monkeypatch):
    """Commands that run in this process take their input for a person's."""
    monkeypatch.setattr(
        "click.testing._NamedTextIOWrapper.isatty", lambda self: self.name == "<stdin>"
    )


@pytest.fixture
def nats(tmp_path):
    """An empty server of the test's own."""
    with closing(servers.start_nats(tmp_path / "nats")) as server:
        yield server


@pytest.fixture
def own_host(nats, tmp_path):
    """A host that the test may break."""
    with closing(Stack(nats, tmp_path)) as stack:
        yield stack.wait_until_ready()


@pytest.fixture
async def own_nc(own_host):
    async with connected(Server(own_host.nats.url)) as connection:
        yield connection


@pytest.fixture
async def own_client(own_nc):
    return Client.on(own_nc, "tests", patience=PATIENCE)

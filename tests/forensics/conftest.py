import pytest

from tests.forensics.command import Command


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

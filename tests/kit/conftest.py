import secrets

import pytest

from dixit_client import Client
from tests.kit.chats import Adapter
from tests.support.waiting import PATIENCE


@pytest.fixture
def client(nc):
    """Under a name of its own, so that it meets no other test's games."""
    return Client.on(nc, f"chat-{secrets.token_hex(4)}", patience=PATIENCE)


@pytest.fixture
def adapter(client, host, tmp_path):
    return Adapter(client, host.url, tmp_path)

import pytest

from dixit_client import Client
from dixit_deck.library.packing import built_in
from dixit_schemas import subjects
from tests.bots.tables import by_words
from tests.support.waiting import PATIENCE


@pytest.fixture
def as_bots(nc):
    return Client.on(nc, subjects.BOTS, patience=PATIENCE)


@pytest.fixture(scope="session")
def cards():
    return built_in().deck.cards


@pytest.fixture(scope="session")
def words(cards):
    return by_words(cards)

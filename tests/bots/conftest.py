import pytest

from dixit_deck.library.packing import built_in
from tests.bots.tables import by_words


@pytest.fixture(scope="session")
def cards():
    return built_in().deck.cards


@pytest.fixture(scope="session")
def words(cards):
    return by_words(cards)

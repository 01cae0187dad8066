"""The Python client for adapters. Only the names listed here are public."""

from dixit_client._bookmark import Bookmark, Place
from dixit_client._calls import game_id, new_token
from dixit_client._client import Client
from dixit_client._entrants import Entrant, Tournament
from dixit_client._fold import apply, fold
from dixit_client._moves import moves_for
from dixit_client._seats import NotNowError, Seat, Table
from dixit_client._tournaments import Tournaments
from dixit_client._wire import Event, RefusedError

__all__ = [
    "Bookmark",
    "Client",
    "Entrant",
    "Event",
    "NotNowError",
    "Place",
    "RefusedError",
    "Seat",
    "Table",
    "Tournament",
    "Tournaments",
    "apply",
    "fold",
    "game_id",
    "moves_for",
    "new_token",
]

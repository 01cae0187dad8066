"""The Python client for adapters. Only the names listed here are public."""

from dixit_client._bookmark import Bookmark
from dixit_client._client import Client, new_token
from dixit_client._fold import apply, fold
from dixit_client._wire import Event, RefusedError

__all__ = ["Bookmark", "Client", "Event", "RefusedError", "apply", "fold", "new_token"]

"""Rate limits: one noisy caller cannot starve the other tables."""

import time

from cachetools import LRUCache

from dixit_bus.runtime import metrics
from dixit_client import RefusedError
from dixit_schemas.commands import Command, CreateGame, Rematch
from dixit_schemas.replies import Reason, Refused

# An adapter is counted under its name in place of its address. No address begins like this.
ADAPTER = "adapter "


class Rate:
    """So many a second, with a burst. Each caller costs one number: when they are square again."""

    def __init__(self, what: str, per_second: float, burst: int) -> None:
        self._limit = f"{what}: the limit is {per_second:g} a second, in bursts of {burst}."
        self._cost = 1 / per_second
        # The half keeps rounding from costing a burst its last request.
        self._credit = (burst + 0.5) / per_second
        self._square_at: LRUCache[str, float] = LRUCache(50_000)

    def spend(self, caller: str) -> None:
        now = time.monotonic()
        square_at = max(self._square_at.get(caller, now), now) + self._cost
        if (wait := square_at - self._credit - now) > 0:
            metrics.REFUSALS.labels(Reason.RATE_LIMITED).inc()
            message = f"Too many {self._limit} Wait a moment."
            raise RefusedError(Refused(Reason.RATE_LIMITED, message, round(wait + 0.01, 2)))
        self._square_at[caller] = square_at


class Rates:
    """An address gets enough for a classroom, all loading their cards at the same bell.

    An adapter acts for many people, and gets more.
    """

    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._token = Rate("requests with this token", 20, 200)
        self._address = Rate("requests from this address", 300, 5_000)
        self._games = Rate("new games from this address", 0.5, 100)
        self._chat = Rate("chat messages", 1, 10)
        self._adapter = Rate("requests from this adapter", 1_000, 10_000)
        self._adapter_games = Rate("new games from this adapter", 10, 1_000)
        self._adapter_chat = Rate("spectators' chat messages from this adapter", 20, 200)
        self._feeds = Rate("new feed sockets", 1, 30)

    def request(self, address: str, token: str | None) -> None:
        if token:
            self._spend(_short(token), self._token, self._token)
        self._spend(address, self._address, self._adapter)

    def new_game(self, address: str) -> None:
        self._spend(address, self._games, self._adapter_games)

    def command(self, address: str, command: Command) -> None:
        if isinstance(command, CreateGame | Rematch):
            self.new_game(address)

    def chat(self, address: str, token: str | None) -> None:
        self._spend(_short(token) if token else address, self._chat, self._adapter_chat)

    def feed(self, adapter: str) -> None:
        """Each new feed reads the whole list of games."""
        self._spend(adapter, self._feeds, self._feeds)

    def _spend(self, caller: str, anyone: Rate, adapter: Rate) -> None:
        if self._enabled:
            (adapter if caller.startswith(ADAPTER) else anyone).spend(caller)


def _short(token: str) -> str:
    """A token is the caller's own text: it must neither fill memory nor pass for an adapter."""
    return f"token {token[:64]}"

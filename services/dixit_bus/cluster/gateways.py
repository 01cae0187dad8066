"""Whether players can reach the host: a gateway that is frozen or down is an outage for them."""

import asyncio
import math

import nats.errors
from nats.aio.client import Client as Nats

from dixit_bus import clock
from dixit_bus.jetstream.requests import request
from dixit_schemas import subjects

_ASK_SECONDS = 0.5
_ANSWER_SECONDS = 1.5
# Adapters with credentials may use a gateway or not, so they are given this long to come back.
_MAY_BE_MISSED_SECONDS = 600


class Gateways:
    """Times are by `clock.elapsed`."""

    def __init__(self, nc: Nats) -> None:
        self._nc = nc
        self._answering = False
        self._answered = -math.inf
        self._back_since = -math.inf
        self._asking = asyncio.Lock()

    def back_since(self, needed: bool) -> float | None:
        """When the last outage ended, or None during one. `needed` is for a game on the web."""
        missed = needed or clock.elapsed() - self._answered < _MAY_BE_MISSED_SECONDS
        return None if missed and not self._answering else self._back_since

    async def watch(self) -> None:
        while True:
            await self.ask()
            await asyncio.sleep(_ASK_SECONDS)

    async def ask(self) -> None:
        """Those who ask at the same time share one question."""
        if self._asking.locked():
            async with self._asking:
                return
        async with self._asking:
            subject = subjects.health(subjects.OPERATOR, "gateway")
            try:
                await request(self._nc, subject, b"", _ANSWER_SECONDS)
            except nats.errors.Error:
                self._answering = False
                return
            now = clock.elapsed()
            if not self._answering:
                self._back_since = now
            self._answering, self._answered = True, now

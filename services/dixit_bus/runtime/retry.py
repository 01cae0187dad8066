"""Waiting out an outage, such as a cluster's election."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from dixit_bus.errors import Unavailable

T = TypeVar("T")

# How long a service that is starting waits for its storage.
START_SECONDS = 60
_RETRY_SECONDS = 0.2


async def retry(call: Callable[[], Awaitable[T]], seconds: float = math.inf) -> T:
    give_up = time.monotonic() + seconds
    while True:
        try:
            return await call()
        except Unavailable:
            if time.monotonic() > give_up:
                raise
        await asyncio.sleep(_RETRY_SECONDS)

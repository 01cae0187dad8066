"""Waiting out an outage, such as a cluster's election."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, retry_if_exception_type, wait_fixed

from dixit_bus.errors import Unavailable

T = TypeVar("T")

# How long a service that is starting waits for its storage.
START_SECONDS = 60
_RETRY_SECONDS = 0.2


async def retry(call: Callable[[], Awaitable[T]], seconds: float = math.inf) -> T:
    clock = asyncio.get_running_loop().time
    give_up = clock() + seconds

    async def attempt() -> T:
        # tenacity awaits only what it can see to be a coroutine function, which a lambda is not.
        return await call()

    return await AsyncRetrying(
        retry=retry_if_exception_type(Unavailable),
        wait=wait_fixed(_RETRY_SECONDS),
        stop=lambda _: clock() > give_up,
        reraise=True,
    )(attempt)

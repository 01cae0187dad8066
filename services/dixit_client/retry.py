"""Trying again for as long as the host is away, or says to."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_random_exponential

from dixit_client._wire import RefusedError
from dixit_schemas.replies import Reason

T = TypeVar("T")

# Longer and longer, and not in step with every other client of a host that has come back.
_BACKOFF = wait_random_exponential(multiplier=0.1, min=0.05, max=1)


async def retry(call: Callable[[], Awaitable[T]], patience: float = math.inf) -> T:
    """Raises a refusal that no retry can mend, or the last one after `patience` seconds."""
    clock = asyncio.get_running_loop().time
    give_up = clock() + patience
    # Every move comes this way, and setting tenacity up would be a good part of its cost.
    try:
        return await call()
    except RefusedError as error:
        if not error.retryable:
            raise
        failures = [error]

    async def attempt() -> T:
        if failures:
            raise failures.pop()
        return await call()

    return await AsyncRetrying(
        retry=retry_if_exception(lambda error: isinstance(error, RefusedError) and error.retryable),
        wait=_pause,
        stop=lambda state: clock() + state.upcoming_sleep > give_up,
        reraise=True,
    )(attempt)


def _pause(state: RetryCallState) -> float:
    """An outage is often over at once, but a rate limit means what it says."""
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, RefusedError)
    return (error.code == Reason.RATE_LIMITED and error.refused.retry_after) or _BACKOFF(state)

"""Work that takes long, in a few processes that callers share by turns.

A thread would not do: it holds the interpreter's lock, and nothing can stop it.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import anyio
import structlog
from anyio import to_process

from dixit_client import RefusedError
from dixit_gateway.bounds.worker import carry_out
from dixit_schemas.replies import Reason, Refused, try_again

T = TypeVar("T")

WORKERS = 2
JOB_SECONDS = 60
MOST_WAITING = 32
WAIT_SECONDS = 10
MOST_LINES = 64

_TOO_MANY = Refused(
    Reason.RATE_LIMITED, "Too many of your requests for this are waiting. Wait a moment.", 1
)
_BUSY = try_again("The host is busy with other files.")
_TOO_HEAVY = Refused(Reason.TOO_LARGE, f"This takes the host more than {JOB_SECONDS} seconds.")
_log = structlog.get_logger()


class _Line(asyncio.Lock):
    waiting = 0


class Workers:
    """Locks serve in order. So a caller's routes take turns, and so do the callers."""

    def __init__(self, limited: bool) -> None:
        self._limited = limited
        self._free = asyncio.Semaphore(WORKERS)
        self._lines: WeakValueDictionary[tuple[str, object], _Line] = WeakValueDictionary()
        self._callers: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._in_use = 0

    @asynccontextmanager
    async def line(self, caller: str, route: object) -> AsyncIterator[None]:
        """One request at a time for each caller and route, since each may hold a large file."""
        line = self._lines.setdefault((caller, route), _Line())
        if self._limited and line.waiting >= MOST_WAITING:
            raise RefusedError(_TOO_MANY)
        line.waiting += 1
        try:
            async with asyncio.timeout(WAIT_SECONDS if self._limited else None):
                await line.acquire()
        except TimeoutError:
            raise RefusedError(_TOO_MANY) from None
        finally:
            line.waiting -= 1
        self._in_use += 1
        try:
            if self._in_use > MOST_LINES:
                raise RefusedError(_BUSY)
            yield
        finally:
            self._in_use -= 1
            line.release()

    async def run(self, caller: str, job: Callable[..., T], *arguments: Any) -> T:
        """A caller has one worker at most. The job, its arguments and its result are pickled."""
        async with self._callers.setdefault(caller, asyncio.Lock()), self._free:
            running = asyncio.create_task(_in_a_worker(job, *arguments))
            try:
                return await asyncio.shield(running)
            finally:
                # Stopping it for a caller who hangs up would cost a new process each time.
                await asyncio.gather(running, return_exceptions=True)


async def _in_a_worker(job: Callable[..., T], *arguments: Any) -> T:
    limiter = anyio.CapacityLimiter(1)
    with anyio.move_on_after(JOB_SECONDS):
        try:
            return await to_process.run_sync(
                carry_out, job, *arguments, cancellable=True, limiter=limiter
            )
        except anyio.BrokenWorkerProcess as error:
            _log.warning("a worker stopped during a job", error=repr(error.__cause__))
            raise RefusedError(_BUSY) from error
    raise RefusedError(_TOO_HEAVY)

"""Running a command's coroutine."""

import asyncio
import gc
import signal
import time
from collections.abc import Coroutine
from typing import Any, TypeVar

import uvloop

T = TypeVar("T")

_SOONEST_SECONDS, _LATEST_SECONDS = 0.5, 2
_SHARE_OF_TIME = 0.02
_FULL_COLLECTION_SECONDS = 300


def run(work: Coroutine[Any, Any, T]) -> T:
    async def with_short_pauses() -> T:
        gc.freeze()
        gc.set_threshold(100_000, 10, 1_000_000)
        _collect(0)
        try:
            return await work
        finally:
            await _end_other_tasks()

    return uvloop.run(with_short_pauses())


async def _end_other_tasks() -> None:
    """asyncio cancels each only once, and nats-py's reconnection may swallow that and go on."""
    while others := asyncio.all_tasks() - {asyncio.current_task()}:
        for task in others:
            task.cancel()
        await asyncio.wait(others, timeout=1)


def _collect(since_full: float) -> None:
    """Collect garbage by the clock, a little at a time, and among old objects only now and then.

    Python waits until allocations outnumber frees. On a busy host they balance, so young objects
    pile up, and one collection then stops every game for a quarter of a second. A collection that
    takes long has mostly looked at moves that were under way, so the next one can wait.
    """
    full, began = since_full >= _FULL_COLLECTION_SECONDS, time.thread_time()
    gc.collect(2 if full else 1)
    affordable = (time.thread_time() - began) / _SHARE_OF_TIME
    wait = min(max(affordable, _SOONEST_SECONDS), _LATEST_SECONDS)
    asyncio.get_running_loop().call_later(wait, _collect, wait if full else since_full + wait)


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, SIGTERM and a closed terminal all end the work tidily, and are no failure."""

    async def supervised() -> None:
        task = asyncio.create_task(work)

        def stop() -> None:
            if not task.cancelling():
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # nohup has asked for a hang-up to be ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, stop)
        await asyncio.wait([task])
        if not task.cancelled():
            task.result()

    run(supervised())

"""Running a command's coroutine."""

import asyncio
import gc
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

import uvloop

T = TypeVar("T")

_TICK_SECONDS = 0.5
_TICKS_TO_A_FULL_COLLECTION = 600


def run(work: Coroutine[Any, Any, T]) -> T:
    async def with_short_pauses() -> T:
        gc.freeze()
        gc.set_threshold(20_000, 10, 1_000_000)
        _collect(1)
        return await work

    return uvloop.run(with_short_pauses())


def _collect(tick: int) -> None:
    """Collect garbage by the clock, a little at a time, and among old objects only now and then.

    Python waits until allocations outnumber frees. On a busy host they balance, so young objects
    pile up, and one collection then stops every game for a quarter of a second.
    """
    gc.collect(1 if tick % _TICKS_TO_A_FULL_COLLECTION else 2)
    asyncio.get_running_loop().call_later(_TICK_SECONDS, _collect, tick + 1)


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

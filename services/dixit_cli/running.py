"""Running a command's coroutine."""

import asyncio
import gc
import signal
from collections.abc import Coroutine
from typing import Any, TypeVar

import uvloop

T = TypeVar("T")


def run(work: Coroutine[Any, Any, T]) -> T:
    # Each move makes many short-lived objects and hardly any cycle, so look for those less often.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    return uvloop.run(work)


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

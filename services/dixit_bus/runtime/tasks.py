"""Background tasks that end with their owner and never fail in silence."""

import asyncio
from collections.abc import Callable, Coroutine
from contextvars import Context
from typing import Any

import structlog

from dixit_bus.runtime import metrics

_RESTART_SECONDS = 1
_log = structlog.get_logger()


class Tasks:
    def __init__(self) -> None:
        self._running: dict[asyncio.Task[Any], None] = {}
        self._closed = False

    def __len__(self) -> int:
        return len(self._running)

    def start(
        self, work: Coroutine[Any, Any, Any], context: Context | None = None
    ) -> asyncio.Task[Any]:
        task = asyncio.create_task(work, context=context)
        self._running[task] = None
        task.add_done_callback(self._finished, context=context)
        # A timer may outlive the owner.
        if self._closed:
            task.cancel()
        return task

    def see_through(self, work: Callable[[], Coroutine[Any, Any, Any]]) -> asyncio.Task[Any]:
        """For work that a service cannot do without: it is started again whenever it fails."""

        async def again_and_again() -> None:
            while True:
                try:
                    await work()
                    return
                except Exception as error:
                    _report(error)
                await asyncio.sleep(_RESTART_SECONDS)

        return self.start(again_and_again())

    async def wait(self) -> None:
        """For those that are running now."""
        if self._running:
            await asyncio.wait(self._running)

    async def aclose(self) -> None:
        while self._running:
            for task in self._running:
                task.cancel()
            # On Python 3.11 a request swallows a cancellation that comes together with its reply.
            await asyncio.wait(self._running, timeout=0.05)
        self._closed = True

    def _finished(self, task: asyncio.Task[Any]) -> None:
        del self._running[task]
        if not task.cancelled() and (error := task.exception()):
            _report(error)


def _report(error: BaseException) -> None:
    metrics.current().failed_tasks.inc()
    _log.error("task failed", exc_info=error)

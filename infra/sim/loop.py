"""An event loop on a virtual clock, whose processes can be frozen and killed."""

import asyncio
import heapq
import itertools
from collections import deque
from collections.abc import Callable, Coroutine
from contextvars import Context, ContextVar, copy_context
from typing import Any, TypeVar

T = TypeVar("T")

# More callbacks than this at one instant are a loop that never waits.
_SPINNING = 2_000_000


class Process:
    """Every task and callback belongs to the process in which it was started."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.frozen = False
        self.dead = False
        self.tasks: dict[asyncio.Task[Any], None] = {}
        self.parked: list[_Call] = []
        self.context = copy_context()
        self.context.run(PROCESS.set, self)


PROCESS: ContextVar[Process | None] = ContextVar("process", default=None)


class _Call:
    __slots__ = ("arguments", "callback", "context")

    def __init__(self, callback: Any, arguments: tuple[Any, ...], context: Context | None) -> None:
        self.callback = callback
        self.arguments = arguments
        self.context = copy_context() if context is None else context

    def cancel(self) -> None:
        self.callback, self.arguments = None, ()


class VirtualLoop(asyncio.AbstractEventLoop):
    """Time passes only when nothing is ready, and callbacks run in the order of asking."""

    def __init__(self, on_error: Callable[[str], None]) -> None:
        self._time = 0.0
        self._ready: deque[_Call] = deque()
        self._timers: list[tuple[float, int, _Call]] = []
        self._order = itertools.count()
        self._on_error = on_error

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        asyncio._set_running_loop(self)
        try:
            task, calls = self.create_task(work), 0
            while not task.done():
                if self._ready:
                    call = self._ready.popleft()
                    if (calls := calls + 1) > _SPINNING:
                        raise RuntimeError("a task spins without ever waiting")
                else:
                    when, _, call = heapq.heappop(self._timers)
                    if when > self._time:
                        self._time, calls = when, 0
                if call.callback is not None:
                    self._call(call)
            return task.result()
        finally:
            asyncio._set_running_loop(None)

    def _call(self, call: _Call) -> None:
        process = call.context.get(PROCESS)
        if process and process.frozen:
            process.parked.append(call)
        elif not (process and process.dead and not process.tasks):
            call.context.run(call.callback, *call.arguments)

    def thaw(self, process: Process) -> None:
        process.frozen = False
        self._ready.extend(process.parked)
        process.parked.clear()

    async def kill(self, process: Process) -> None:
        """Close its connection first, so that nothing that it does while unwinding is heard."""
        process.dead = True
        self.thaw(process)
        while process.tasks:
            for task in process.tasks:
                task.cancel()
            await asyncio.sleep(0.001)

    def time(self) -> float:
        return self._time

    def call_soon(self, callback: Any, *arguments: Any, context: Any = None) -> Any:
        self._ready.append(call := _Call(callback, arguments, context))
        return call

    def call_later(self, delay: float, callback: Any, *arguments: Any, context: Any = None) -> Any:
        return self.call_at(self._time + delay, callback, *arguments, context=context)

    def call_at(self, when: float, callback: Any, *arguments: Any, context: Any = None) -> Any:
        call = _Call(callback, arguments, context)
        heapq.heappush(self._timers, (when, next(self._order), call))
        return call

    def create_future(self) -> asyncio.Future[Any]:
        return asyncio.Future(loop=self)

    def create_task(self, coro: Any, *, context: Any = None, **options: Any) -> asyncio.Task[Any]:
        task = asyncio.Task(coro, loop=self, context=context)
        if process := PROCESS.get() if context is None else context.get(PROCESS):
            process.tasks[task] = None
            task.add_done_callback(lambda _: self._ended(process, task), context=Context())
        return task

    def _ended(self, process: Process, task: asyncio.Task[Any]) -> None:
        del process.tasks[task]
        if process.dead and not task.cancelled():
            task.exception()

    def run_in_executor(self, executor: Any, func: Any, *arguments: Any) -> asyncio.Future[Any]:
        async def as_a_thread() -> Any:
            await asyncio.sleep(0.02)
            return func(*arguments)

        return self.create_task(as_a_thread())

    def call_exception_handler(self, context: dict[str, Any]) -> None:
        if isinstance(context.get("future"), asyncio.Task):
            self._on_error(f"{context['message']}: {context.get('exception')!r}")

    def get_debug(self) -> bool:
        return False

    def is_closed(self) -> bool:
        return False

"""Serving a few of each caller's requests at a time, so that a burst waits behind itself alone."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

AT_ONCE = 16
# A request that takes longer is waiting for something, and need not keep others waiting too.
_TURN_SECONDS = 0.1


class Turns:
    def __init__(self, limited: bool) -> None:
        self._limited = limited
        self._places: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, caller: str) -> AsyncIterator[Callable[[], None]]:
        """Yields a way to give the turn up early."""
        if not self._limited:
            yield lambda: None
            return
        places = self._places.setdefault(caller, asyncio.Semaphore(AT_ONCE))
        held: bool = await places.acquire()

        def give_up() -> None:
            nonlocal held
            if held:
                held = False
                lapse.cancel()
                places.release()

        lapse = asyncio.get_running_loop().call_later(_TURN_SECONDS, give_up)
        try:
            # Otherwise requests that never wait would each find a place free, and all go at once.
            await asyncio.sleep(0)
            yield give_up
        finally:
            give_up()

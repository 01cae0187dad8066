"""Telling the host that the adapter is there, so that deadlines wait for it when it is not."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from dixit_client._wire import RefusedError
from dixit_schemas.adapters import PRESENT_SECONDS


class Presence:
    """It speaks for as long as anyone follows a game. Without `say` it never does."""

    def __init__(self, say: Callable[[], Awaitable[object]] | None) -> None:
        self._say = say
        self._followers = 0
        self._saying: asyncio.Task[None] | None = None

    @contextmanager
    def following(self) -> Iterator[None]:
        if self._say and not self._followers:
            self._saying = asyncio.create_task(_repeat(self._say))
        self._followers += 1
        try:
            yield
        finally:
            self._followers -= 1
            if self._saying and not self._followers:
                self._saying.cancel()


async def _repeat(say: Callable[[], Awaitable[object]]) -> None:
    clock = asyncio.get_running_loop().time
    while True:
        again = clock() + PRESENT_SECONDS
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout_at(again + PRESENT_SECONDS):
                    await say()
        except RefusedError as error:
            if not error.retryable:
                return
        await asyncio.sleep(again - clock())

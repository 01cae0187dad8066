"""Child processes that are restarted when they die, and that die with their parent."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO, Protocol

from dixit_bus.errors import SetupError

# The child becomes the command. Beside it a shell waits on a pipe that only the parent holds, so
# however the parent ends, the shell sees the pipe close and stops its own process group.
WATCH_PARENT = "read _; kill 0"
_LIFELINE = f"""exec 3<&0; sh -c '{WATCH_PARENT}' <&3 & exec "$@" </dev/null 3<&-"""
_START_SECONDS = 120
_STOP_SECONDS = 10
_HEALTHY_SECONDS = 10
_LONGEST_PAUSE_SECONDS = 5


class Process(Protocol):
    @property
    def pid(self) -> int: ...
    @property
    def stdin(self) -> IO[bytes] | None: ...
    def poll(self) -> int | None: ...


class Child:
    """`running` is a process that does the command's work already."""

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        environment: Mapping[str, str] | None = None,
        inherit: Sequence[int] = (),
        running: Process | None = None,
    ) -> None:
        self.name = name
        self.deaths = 0
        self._command = ["/bin/sh", "-c", _LIFELINE, "sh", *command]
        self._environment = {**os.environ, **(environment or {})}
        self._inherit = inherit
        self._pause = 0.0
        self._start(running)

    def _start(self, running: Process | None = None) -> None:
        self._started = time.monotonic()
        self._died: float | None = None
        self._process: Process = running or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            env=self._environment,
            pass_fds=self._inherit,
            start_new_session=True,
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def pid(self) -> int:
        return self._process.pid

    def signal(self, number: int) -> None:
        if self.alive:
            os.kill(self.pid, number)

    def revive(self) -> None:
        """Call this often. A child that keeps dying is restarted less and less eagerly."""
        if self.alive:
            return
        now = time.monotonic()
        if self._died is None:
            self._died = now
            self.deaths += 1
            self._cut_lifeline()
            healthy = now - self._started > _HEALTHY_SECONDS
            self._pause = 0 if healthy else min(2 * self._pause + 0.1, _LONGEST_PAUSE_SECONDS)
            code = self._process.poll() or 0
            how = f"signal {-code}" if code < 0 else f"exit code {code}"
            say(f"{self.name} stopped ({how}); starting it again.")
        if now - self._died >= self._pause:
            self._start()

    async def stop(self) -> None:
        self._cut_lifeline()
        give_up = time.monotonic() + _STOP_SECONDS
        while self.alive:
            if time.monotonic() > give_up:
                with suppress(ProcessLookupError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            await asyncio.sleep(0.02)

    def _cut_lifeline(self) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()


async def wait_until(
    ready: Callable[[], Awaitable[bool]], children: Sequence[Child], hint: str
) -> None:
    give_up = time.monotonic() + _START_SECONDS
    while not await ready():
        for child in children:
            child.revive()
            if child.deaths > 2:
                raise SetupError(f"{child.name} cannot start. {hint}")
        if time.monotonic() > give_up:
            raise SetupError(f"The host was not ready after {_START_SECONDS} seconds. {hint}")
        await asyncio.sleep(0.02)


def say(line: str) -> None:
    """Standard output is a command's answer, and may be JSON."""
    print(line, file=sys.stderr, flush=True)

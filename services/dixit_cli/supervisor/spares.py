"""Copies of this process, made once it has imported every service.

They start at once, and share the memory that the libraries take. One that dies is replaced by a
fresh program, since a process with an event loop and threads cannot safely be copied.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NoReturn

from msgspec import json
from setproctitle import setproctitle

from dixit_cli.supervisor.children import WATCH_PARENT

_Order = tuple[list[str], dict[str, str]]


class Spare:
    """As much of a `Popen` as a `Child` needs."""

    def __init__(self, pid: int, lifeline: int) -> None:
        self.pid = pid
        self.stdin = os.fdopen(lifeline, "wb")
        self.returncode: int | None = None

    def become(self, arguments: Sequence[str], environment: Mapping[str, str]) -> "Spare":
        with suppress(BrokenPipeError):
            os.write(self.stdin.fileno(), json.encode((arguments, environment)) + b"\n")
        return self

    def poll(self) -> int | None:
        if self.returncode is None and (ended := os.waitpid(self.pid, os.WNOHANG))[0]:
            self.returncode = os.waitstatus_to_exitcode(ended[1])
        return self.returncode


def make_spares(count: int, main: Callable[[list[str]], NoReturn]) -> list[Spare]:
    """Call it before there is an event loop. macOS's own libraries do not survive a fork."""
    spares: list[Spare] = []
    # Otherwise each copy's first collection would write to every shared page.
    gc.freeze()
    for _ in range(count if sys.platform == "linux" else 0):
        orders, lifeline = os.pipe()
        if not (pid := os.fork()):
            os.close(lifeline)
            for other in spares:
                other.stdin.close()
            main(_wait_for_orders(orders))
        os.close(orders)
        spares.append(Spare(pid, lifeline))
    return spares


def _wait_for_orders(pipe: int) -> list[str]:
    os.setsid()
    with os.fdopen(pipe, "rb") as orders:
        if not (line := orders.readline()):
            os._exit(0)
        subprocess.Popen(["/bin/sh", "-c", WATCH_PARENT], stdin=orders)
    arguments, environment = json.decode(line, type=_Order)
    # In this order, since the title's place is found from that of the first variable.
    setproctitle(" ".join(["dixit-host", *arguments]))
    os.environ.update(environment)
    return arguments

"""What a worker process runs. It imports little, since each import costs every worker memory."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any, TypeVar

T = TypeVar("T")

_NICENESS = 5


def carry_out(job: Callable[..., T], *arguments: Any) -> T:
    # Ctrl-C is for the gateway. A worker ends when its pipe to the gateway closes.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(PermissionError):
        os.setpriority(os.PRIO_PROCESS, 0, _NICENESS)
    return job(*arguments)


def call_by_name(name: str, *arguments: Any) -> Any:
    return resolve_name(name)(*arguments)

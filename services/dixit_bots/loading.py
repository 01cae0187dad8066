"""Loading a model when it is first needed. Nothing heavy is imported before then."""

import asyncio
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

import structlog

from dixit_bots import settings

if TYPE_CHECKING:
    from dixit_bots.sight import Seer
    from dixit_bots.student import M, Reader, Student

T = TypeVar("T")

SECONDS_BETWEEN_TRIES = 600
_log = structlog.get_logger()


def reader(source: str) -> "Student[Reader]":
    from dixit_bots.models.bert import Bert

    return _student(Bert, source)


def seer(source: str) -> "Student[Seer]":
    from dixit_bots.models.siglip import Siglip

    return _student(Siglip, source)


def _student(kind: Callable[[Path], "M"], source: str) -> "Student[M]":
    from dixit_bots.models.files import fetch, fingerprint
    from dixit_bots.student import Student
    from dixit_bots.studies import Studies

    folder = fetch(source)
    return Student(kind(folder), Studies(settings.studies_folder(), fingerprint(folder)))


class Lazy(Generic[T]):
    """A model that may never come. `source` is None for none, and `extra` is what it needs."""

    def __init__(self, load: Callable[[str], T], source: str | None, extra: str) -> None:
        self._load, self._source, self._extra = load, source, extra
        self._loaded: T | None = None
        self._loading = asyncio.Lock()
        self._next_try = 0.0
        self.failed = False

    @property
    def wanted(self) -> bool:
        return self._source is not None

    async def get(self) -> T | None:
        async with self._loading:
            source = self._source
            if source and self._loaded is None and time.monotonic() >= self._next_try:
                # Read as NumPy starts. The other cores belong to the games.
                os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
                try:
                    self._loaded = await _abandonable(lambda: self._load(source))
                except ImportError as error:
                    self._source = None
                    advice = f"install dixit-host[{self._extra}]"
                    _log.warning(f"bots do without a model: {advice}", error=str(error))
                except Exception as error:
                    self._next_try = time.monotonic() + SECONDS_BETWEEN_TRIES
                    _log.warning("bots do without a model", model=source, error=str(error))
                self.failed = self._loaded is None
            return self._loaded


async def _abandonable(work: Callable[[], T]) -> T:
    """Python waits for a pool's threads before it exits, and a download can hang for minutes."""
    result = Future[T]()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(result)

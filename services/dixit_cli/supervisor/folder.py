"""The data folder: its lock, its secrets, and the note that says a host is running."""

import fcntl
import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError, Struct, json

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server
from dixit_operator.whole_file import sync

T = TypeVar("T")

LEAST_FREE_BYTES = 32 * 2**20
SEARCH = "search"
_OTHERS = stat.S_IRWXG | stat.S_IRWXO
# The processes of a host that was killed a moment ago need this long to notice.
_LOCK_PATIENCE_SECONDS = 8


class Running(Struct, frozen=True):
    """How other commands reach the host that uses this folder."""

    pid: int
    server: Server
    url: str


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self._note = self.path / "running.json"

    def read(self, name: str, kind: type[T]) -> T | None:
        """None if the file is missing or damaged. This is for those that can be made again."""
        try:
            return json.decode((self.path / name).read_bytes(), type=kind)
        except (FileNotFoundError, NotADirectoryError, DecodeError, UnicodeError):
            return None
        except OSError as error:
            raise self._unusable(error) from error

    def write(self, name: str, content: bytes) -> Path:
        """Whole or not at all, on the disk, and for this user's eyes only."""
        target, draft = self.path / name, self.path / f"{name}.draft"
        try:
            self._check_user()
            _make_folder(target.parent)
            draft.touch(mode=0o600)
            draft.write_bytes(content)
            sync(draft)
            sync(draft.replace(target).parent)
            return target
        except OSError as error:
            raise self._unusable(error) from error

    def make(self, name: str) -> Path:
        """A folder in this one, for this user's eyes only."""
        try:
            self._check_user()
            _make_folder(self.path / name)
            return self.path / name
        except OSError as error:
            raise self._unusable(error) from error

    def check_space(self) -> None:
        if (free := shutil.disk_usage(self.path).free) < LEAST_FREE_BYTES:
            raise SetupError(
                f"The disk that holds {self.path} is full ({free // 2**20} MB left). "
                "Free some space and start again, or choose another folder with --data."
            )

    @contextmanager
    def locked(self) -> Iterator[int]:
        """Yields the lock's descriptor. A process that inherits it keeps the folder locked."""
        try:
            self._check_user()
            _make_folder(self.path)
            self._make_private()
            lock = (self.path / "lock").open("a")
        except OSError as error:
            raise self._unusable(error) from error
        with lock:
            give_up = time.monotonic() + _LOCK_PATIENCE_SECONDS
            while not _try_lock(lock.fileno()):
                if (host := self.running()) or time.monotonic() > give_up:
                    who = f"the host at {host.url} (process {host.pid})" if host else "another host"
                    raise SetupError(
                        f"The data folder {self.path} is in use by {who}. "
                        "Stop that one, or choose another folder with --data."
                    )
                time.sleep(0.05)
            self._note.unlink(missing_ok=True)
            try:
                yield lock.fileno()
            finally:
                self._note.unlink(missing_ok=True)

    def announce(self, server: Server, url: str) -> None:
        self.write(self._note.name, json.encode(Running(os.getpid(), server, url)))

    def running(self) -> Running | None:
        try:
            host = json.decode(self._note.read_bytes(), type=Running)
            with suppress(PermissionError):
                os.kill(host.pid, 0)
            with (self.path / "lock").open() as lock:
                return None if _try_lock(lock.fileno()) else host
        except (FileNotFoundError, NotADirectoryError, ProcessLookupError, DecodeError):
            return None
        except PermissionError as error:
            raise self._unusable(error) from error

    def _check_user(self) -> None:
        """Files that root made in another user's folder would lock that user's host out."""
        lock = self.path / "lock"
        if os.getuid() == 0 and lock.exists() and (user := lock.stat().st_uid) != 0:
            raise SetupError(
                f"The data folder {self.path} is another user's. "
                f"Run this as that user: sudo -u '#{user}' dixit-host …"
            )

    def _make_private(self) -> None:
        """A folder that others need too, such as /tmp, keeps its mode. The games are still shut."""
        with suppress(FileNotFoundError):
            (self.path / "jetstream").chmod(0o700)
        found = self.path.stat()
        if found.st_mode & _OTHERS and found.st_uid == os.getuid():
            shared = (
                inner.is_dir() and inner.stat().st_mode & _OTHERS for inner in self.path.iterdir()
            )
            if not found.st_mode & stat.S_ISVTX and not any(shared):
                self.path.chmod(0o700)

    def _unusable(self, error: OSError) -> SetupError:
        return SetupError(
            f"Cannot use the data folder {self.path} ({error.strerror}). "
            "Mend that, or choose another folder with --data."
        )


def _make_folder(path: Path) -> None:
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        sync(path.parent)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

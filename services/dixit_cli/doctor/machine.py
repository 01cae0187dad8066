"""The machine that a host runs on: its disk, its clock and its limits."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

from rich.filesize import decimal

from dixit_cli.doctor.finding import Finding
from dixit_cli.supervisor.folder import LEAST_FREE_BYTES

_ROOMY_BYTES = 2**30
_SLOW_SYNC_SECONDS = 0.02
# Five sockets for each of 2,000 games.
_ENOUGH_FILES = 10_000
_MOVE_IT = "Stop the host, move the folder to a local disk, and start it with --data."


def disk(folder: Path) -> Iterator[Finding]:
    kind = _file_system(folder)
    if kind in ("tmpfs", "ramfs"):
        yield Finding("Disk", "fault", f"{folder} is in memory: a restart loses it.", _MOVE_IT)
    elif kind and kind.startswith(("nfs", "cifs", "smb", "fuse.", "9p")):
        found = f"{folder} is on {kind}, whose syncs and locks may not hold."
        yield Finding("Disk", "warning", found, _MOVE_IT)

    free = shutil.disk_usage(folder).free
    found, advice = f"{decimal(free)} are free.", "Free some space, and see `dixit-host policy`."
    if free < _ROOMY_BYTES:
        yield Finding("Disk", "fault" if free < 4 * LEAST_FREE_BYTES else "warning", found, advice)
    else:
        yield Finding("Disk", "good", found)

    try:
        seconds = _sync_seconds(folder)
    except OSError as error:
        found = f"Nothing can be written in {folder} ({error.strerror})."
        yield Finding("Disk", "fault", found, "Mend that, or run this as the host's user.")
        return
    found = f"A sync takes {seconds * 1000:.1f} ms."
    if seconds > _SLOW_SYNC_SECONDS:
        yield Finding("Disk", "warning", found, "Every move waits for one. An SSD is quicker.")
    else:
        yield Finding("Disk", "good", found)


def clock() -> Finding:
    ask = ["timedatectl", "show", "--property=NTPSynchronized", "--value"]
    answer = None
    with suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.run(ask, capture_output=True, text=True, timeout=5, check=True).stdout
    if answer is None:
        return Finding("Clock", "unknown", "This system does not say whether NTP keeps its time.")
    if answer.strip() == "yes":
        return Finding("Clock", "good", "NTP keeps its time.")
    advice = "Run `timedatectl set-ntp true`: deadlines and retention go by this clock."
    return Finding("Clock", "warning", "Nothing keeps its time.", advice)


def open_files(pid: int | None) -> Finding:
    """Of the running host, or else of one started from this shell. It raises its own soft limit."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if pid and sys.platform == "linux":
        with suppress(OSError):
            _, most = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    if not 0 <= most < 2**31:
        return Finding("Limits", "good", "Open files have no limit.")
    found = f"The host may open {most:,} files, and each player's connection is one."
    if most < _ENOUGH_FILES:
        advice = "Raise the hard limit: `LimitNOFILE=65536` under systemd, or limits.conf."
        return Finding("Limits", "warning", found, advice)
    return Finding("Limits", "good", found)


def _file_system(folder: Path) -> str | None:
    with suppress(OSError):
        mounts = (line.split() for line in Path("/proc/self/mounts").read_text().splitlines())
        kinds = {Path(point.replace("\\040", " ")): kind for _, point, kind, *_ in mounts}
        real = folder.resolve()
        return next((kinds[place] for place in (real, *real.parents) if place in kinds), None)
    return None


def _sync_seconds(folder: Path) -> float:
    times = []
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        for _ in range(9):
            began = time.perf_counter()
            file.write(bytes(500))
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return median(times)

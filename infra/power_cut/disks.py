"""Disks whose power can be cut: what was not synced by then is gone."""

import fcntl
import os
import re
import shlex
import shutil
import struct
import subprocess
from pathlib import Path

from dixit_cli.supervisor.nats_program import find_program

_EXT4_IOC_SHUTDOWN, _WITHOUT_FLUSHING = 0x8004587D, 2
_WRITE = re.compile(r"pwrite64\(\d+<(.+\.blk)>, .*, (\d+)\)\s+= (\d+)$")
_SYNC = re.compile(r"f(?:data)?sync\(\d+<(.+\.blk)>\)")


class LoopDisk:
    """ext4 in a file. It is shut down with neither its data nor its journal flushed."""

    name = "loop"

    def __init__(self, scratch: Path) -> None:
        self._image, self._mounted = scratch / "disk.img", scratch / "disk"
        self.folder, self.variables = self._mounted / "data", {}
        self._mounted.mkdir()
        with self._image.open("wb") as image:
            image.truncate(2**30)
        _run("mkfs.ext4", "-q", self._image)
        self._mount()

    def cut(self) -> None:
        descriptor = os.open(self._mounted, os.O_RDONLY)
        try:
            fcntl.ioctl(descriptor, _EXT4_IOC_SHUTDOWN, struct.pack("I", _WITHOUT_FLUSHING))
        finally:
            os.close(descriptor)

    def come_back(self) -> None:
        self.close()
        self._mount()

    def close(self) -> None:
        _run("umount", self._mounted)

    def _mount(self) -> None:
        _run("mount", "-o", "loop", self._image, self._mounted)


class TracedDisk:
    """For those who cannot mount one: each block is cut back to what strace saw being synced.

    It covers NATS's messages, but not the names of files, or the host's own files.
    """

    name = "traced"

    def __init__(self, scratch: Path) -> None:
        self._trace, wrapper = scratch / "trace", scratch / "nats-server"
        self.folder, self.variables = scratch / "data", {"DIXIT_NATS_SERVER": str(wrapper)}
        # Only calls that have succeeded, with their files' paths, from a tracer that stands aside.
        strace = ["strace", "-DfqyzA", "-s0", "--seccomp-bpf", "-etrace=pwrite64,fsync,fdatasync"]
        command = shlex.join([*strace, f"-o{self._trace}", find_program().path])
        wrapper.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
        wrapper.chmod(0o755)

    def cut(self) -> None:
        """Syncs go on until the processes are killed, and count until then."""

    def come_back(self) -> None:
        first_unsynced: dict[str, int] = {}
        for line in self._trace.read_text().splitlines():
            if written := _WRITE.search(line):
                first_unsynced.setdefault(written[1], int(written[2]))
            elif synced := _SYNC.search(line):
                first_unsynced.pop(synced[1], None)
        for path, size in first_unsynced.items():
            if Path(path).exists():
                os.truncate(path, size)
        self._trace.unlink()

    def close(self) -> None:
        pass


Disk = LoopDisk | TracedDisk


def make_disk(scratch: Path, traced: bool) -> Disk:
    if not traced:
        try:
            return LoopDisk(scratch)
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"No loop device can be mounted ({error}), so system calls are traced instead.")
    if not shutil.which("strace"):
        raise SystemExit("Cutting the power needs Linux, with root and loop devices or strace.")
    return TracedDisk(scratch)


def _run(*command: str | Path) -> None:
    path = os.pathsep.join([*os.get_exec_path(), "/usr/sbin"])
    subprocess.run(command, check=True, env=os.environ | {"PATH": path})

"""A network and a disk for each node, so that they can be cut and filled.

This process moves into network and mount namespaces of its own, and routes between the nodes'. So
the machine's own network never changes, and the kernel removes everything however the run ends.
"""

import ctypes
import errno
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_CLONE_NEWNS, _CLONE_NEWNET = 0x20000, 0x40000000
_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", "/sbin"])
_DISK = "size=4g"
_SETTINGS = {"ip_forward": "1", "conf/all/rp_filter": "0", "conf/default/rp_filter": "0"}
_TRIAL = """
ip link add type veth && ip rule add from 10.0.1.2 blackhole && mount -t tmpfs trial "$0" &&
echo 1 >/proc/sys/net/ipv4/ip_forward && nsenter --net=/proc/self/ns/net true
"""


def lacking() -> str | None:
    """What this machine would need, if it cannot make them."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return "root on Linux"
    try:
        with TemporaryDirectory() as folder:
            _run("unshare", "--net", "--mount", "sh", "-c", _TRIAL, folder)
    except OSError as error:
        return f"network namespaces and mounts ({error})"
    return None


class Machines:
    """The disk of each is `folder / NAME`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._subnets: dict[str, str] = {}
        self._mounted = ExitStack()
        if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNS | _CLONE_NEWNET):
            raise OSError(ctypes.get_errno(), "no namespace could be made")
        _run("mount", "--make-rprivate", "/")
        _run("ip", "link", "set", "lo", "up")
        for setting, value in _SETTINGS.items():
            Path("/proc/sys/net/ipv4", setting).write_text(value)

    def add(self, name: str) -> None:
        subnet = self._subnets[name] = f"10.0.{len(self._subnets) + 1}"
        disk, network = self._folder / name, self._network(name)
        disk.mkdir()
        _run("mount", "-t", "tmpfs", "-o", _DISK, name, disk)
        self._mounted.callback(_run, "umount", "--lazy", disk)
        network.touch()
        _run("unshare", f"--net={network}", "true")
        self._mounted.callback(_run, "umount", "--lazy", network)

        _run("ip", "link", "add", name, "type", "veth", "peer", "name", "wire", "netns", network)
        _run("ip", "address", "add", f"{subnet}.1/24", "dev", name)
        _run("ip", "link", "set", name, "up")
        _run(*self.on(name, "ip", "address", "add", f"{subnet}.2/24", "dev", "wire"))
        _run(*self.on(name, "ip", "link", "set", "wire", "up"))
        _run(*self.on(name, "ip", "route", "add", "default", "via", f"{subnet}.1"))

    def close(self) -> None:
        self._mounted.close()

    def address(self, name: str) -> str:
        return f"{self._subnets[name]}.2"

    def on(self, name: str, *command: str) -> list[str]:
        return ["nsenter", f"--net={self._network(name)}", *command]

    @contextmanager
    def dropping(self, ways: Iterable[tuple[str, str]]) -> Iterator[None]:
        """Packets from the first of each pair to the second vanish. Clients still reach all."""
        with ExitStack() as rules:
            for source, target in ways:
                rule = "from", self.address(source), "to", self.address(target), "blackhole"
                _run("ip", "rule", "add", *rule)
                rules.callback(_run, "ip", "rule", "delete", *rule)
            yield

    @contextmanager
    def full(self, name: str) -> Iterator[None]:
        disk = self._folder / name
        # It shrinks first, so that filling it takes little memory.
        _run("mount", "-o", f"remount,size={shutil.disk_usage(disk).used + 2**24}", disk)
        try:
            with (disk / "filler").open("wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(2**16))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise
        try:
            yield
        finally:
            (disk / "filler").unlink()
            _run("mount", "-o", f"remount,{_DISK}", disk)

    def _network(self, name: str) -> Path:
        return self._folder / f"{name}.net"


def _run(*command: str | Path) -> None:
    environment = os.environ | {"PATH": _PATH}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise OSError(done.stderr.strip() or f"{command[0]} failed")

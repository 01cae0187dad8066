"""Downloading a nats-server, without root and without changing the system."""

import getpass
import hashlib
import io
import platform
import subprocess
import tarfile
import urllib.request
from collections.abc import Callable
from functools import partial
from http.client import HTTPException
from pathlib import Path

from dixit_bus.jetstream.server import Version, dotted

RELEASES = "https://github.com/nats-io/nats-server/releases"
RELEASE = (2, 15, 1)

_DEBIAN_KEYS = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_DEBIAN = Path("/etc/debian_version")
_ARCHITECTURES = {
    "x86_64": "amd64",
    "aarch64": "arm64",
    "armv7l": "arm7",
    "armv6l": "arm6",
    "i686": "386",
}
_SILENCE_SECONDS = 20


class Failed(Exception):
    """This source gave no program. The message says why, in a few words."""


def sources(needed: Version) -> dict[str, Callable[[Path], Path]]:
    """By name, in the order to try. Each fills a scratch folder and returns the program in it."""
    makers = {"its makers' release": partial(from_makers, max(needed, RELEASE))}
    is_debian = _DEBIAN.exists() and _DEBIAN_KEYS.exists()
    return {"Debian unstable": from_debian, **makers} if is_debian else {**makers}


def from_debian(scratch: Path) -> Path:
    """Ask the system's own mirror for another suite. apt checks Debian's signature."""
    listed = _run(scratch, "apt-get", "indextargets", "--no-release-info", "--format=$(REPO_URI)")
    mirrors = [uri for uri in listed.split() if "security" not in uri]
    if not mirrors:
        raise Failed("apt has no mirror")
    mirror = next((uri for uri in mirrors if uri.endswith("/debian/")), mirrors[0])
    (scratch / "lists" / "partial").mkdir(parents=True)
    (scratch / "unstable.list").write_text(f"deb [signed-by={_DEBIAN_KEYS}] {mirror} unstable main")
    (scratch / "apt.conf").write_text(f"""
        Dir::Etc::SourceList "{scratch}/unstable.list";
        Dir::Etc::SourceParts "-";
        Dir::State::Lists "{scratch}/lists";
        Dir::Cache "{scratch}";
        APT::Sandbox::User "{getpass.getuser()}";
        APT::Update::Error-Mode "any";
        Acquire::Languages "none";
        Acquire::Retries "1";
        Acquire::http::Timeout "{_SILENCE_SECONDS}";
        #clear APT::Update::Post-Invoke;
        #clear APT::Update::Post-Invoke-Success;
    """)
    _run(scratch, "apt-get", "-qq", "-c", "apt.conf", "update")
    _run(scratch, "apt-get", "-qq", "-c", "apt.conf", "download", "nats-server/unstable")
    _run(scratch, "dpkg-deb", "--extract", *map(str, scratch.glob("nats-server_*.deb")), "unpacked")
    return next(scratch.glob("unpacked/usr/*bin/nats-server"), scratch / "missing")


def from_makers(version: Version, scratch: Path) -> Path:
    """The archive must match the checksum that its makers published with it."""
    tag, machine = f"v{dotted(version)}", platform.machine()
    name = f"nats-server-{tag}-{platform.system().lower()}-{_ARCHITECTURES.get(machine, machine)}"
    archive = _get(f"{RELEASES}/download/{tag}/{name}.tar.gz")
    sums = _get(f"{RELEASES}/download/{tag}/SHA256SUMS").decode(errors="replace").splitlines()
    if [hashlib.sha256(archive).hexdigest(), f"{name}.tar.gz"] not in map(str.split, sums):
        raise Failed("the download does not match its checksum")
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            member = tar.extractfile(f"{name}/nats-server")
            content = member.read() if member else b""
    except (tarfile.TarError, KeyError) as error:
        raise Failed("the download holds no nats-server") from error
    program = scratch / "nats-server"
    program.write_bytes(content)
    program.chmod(0o755)
    return program


def _run(folder: Path, *command: str) -> str:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    except OSError as error:
        raise Failed(f"{command[0]}: {error.strerror}") from error
    if done.returncode:
        # The last line is the summary. The others name the mirror, perhaps with its password.
        raise Failed(done.stderr.strip().rpartition("\n")[2].removeprefix("E: ").partition(". ")[0])
    return done.stdout


def _get(url: str) -> bytes:
    try:
        with urllib.request.urlopen(url, timeout=_SILENCE_SECONDS) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise Failed(str(getattr(error, "reason", error))) from error

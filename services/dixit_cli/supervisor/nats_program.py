"""Choosing the nats-server to embed."""

import fcntl
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import platformdirs

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import OLDEST, SYNCS_EVERYTHING, Version, dotted
from dixit_cli.supervisor import nats_download
from dixit_operator.whole_file import sync

NAME = "nats-server"
# Debian keeps it here, which is not on an ordinary user's PATH.
_SYSTEM = "/usr/sbin"


class Program(NamedTuple):
    path: str
    version: Version


def find_program(folder_needs: Version = OLDEST) -> Program:
    """The one that DIXIT_NATS_SERVER names; else the first that is new enough, or a download."""
    if named := os.environ.get("DIXIT_NATS_SERVER"):
        return _named(named, folder_needs)
    needed = max(folder_needs, SYNCS_EVERYTHING)
    return _first(needed) or _download(needed)


def _named(name: str, folder_needs: Version) -> Program:
    path = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), _SYSTEM]))
    if path is None:
        raise SetupError(f"DIXIT_NATS_SERVER names {name}, which is no program. Mend or unset it.")
    if (program := _identify(Path(path))) is None:
        raise SetupError(f"DIXIT_NATS_SERVER names {name}, which is no {NAME}. Mend or unset it.")
    if program.version < OLDEST:
        problem, needed = "cannot sync moves to the disk", max(folder_needs, SYNCS_EVERYTHING)
    elif program.version < folder_needs:
        problem, needed = "is older than the one that last wrote this data folder", folder_needs
    else:
        return program
    raise SetupError(
        f"DIXIT_NATS_SERVER names {NAME} {dotted(program.version)}, which {problem}. "
        f"Unset it, or name {dotted(needed)} or later."
    )


def _kept() -> Path:
    return platformdirs.user_cache_path("dixit-host") / NAME


def _installed() -> Iterator[Program]:
    places = [Path(place, NAME) for place in (*os.get_exec_path(), _SYSTEM)]
    return filter(None, map(_identify, dict.fromkeys([*places, _kept()])))


def _first(needed: Version) -> Program | None:
    return next((program for program in _installed() if program.version >= needed), None)


def _identify(path: Path) -> Program | None:
    path = path.absolute()
    with suppress(OSError):
        said = subprocess.run([path, "-v"], capture_output=True, check=False).stdout
        if found := re.search(rb"nats-server\D*(\d+)\.(\d+)\.(\d+)", said):
            return Program(str(path), tuple(map(int, found.groups())))
    return None


def _download(needed: Version) -> Program:
    kept = _kept()
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with kept.with_suffix(".lock").open("a") as lock:
            # Of several hosts that start at once, one downloads and the others find its copy.
            fcntl.flock(lock, fcntl.LOCK_EX)
            return _first(needed) or _try_each_source(needed, kept)
    except OSError as error:
        raise _must_install(needed, f"{kept.parent}: {error.strerror}") from error


def _try_each_source(needed: Version, kept: Path) -> Program:
    failures = []
    for source, fetch in nats_download.sources(needed).items():
        print(f"Getting {NAME} {dotted(needed)} or later from {source}.", file=sys.stderr)
        with TemporaryDirectory(dir=kept.parent) as scratch:
            try:
                fetched = fetch(Path(scratch))
            except nats_download.Failed as error:
                failures.append(f"{source}: {error}")
                continue
            program = _identify(fetched)
            if program is None or program.version < needed:
                failures.append(f"{source}: its {NAME} is too old, or does not run here")
                continue
            sync(fetched)
            sync(fetched.replace(kept).parent)
        print(f"Kept {NAME} {dotted(program.version)} as {kept}.", file=sys.stderr)
        return Program(str(kept), program.version)
    raise _must_install(needed, "; ".join(failures))


def _must_install(needed: Version, why: str) -> SetupError:
    how = "with `brew install nats-server`" if sys.platform == "darwin" else "on your PATH"
    return SetupError(
        f"Install {NAME} {dotted(needed)} or later {how} ({nats_download.RELEASES}), "
        f"or use --nats URL. It could not be downloaded ({why})."
    )

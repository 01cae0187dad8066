"""Node projects that tests run: installed on demand, by one test process at a time."""

import fcntl
import hashlib
import subprocess
from contextlib import contextmanager

from tests.support.waiting import PATIENCE


@contextmanager
def installed(project):
    """Holds the project's lock, so that no other worker installs or builds meanwhile."""
    lock_file = project / "package-lock.json"
    stamp = project / "node_modules" / ".installed"
    with lock_file.open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        wanted = hashlib.sha256(lock.read() + (project / "package.json").read_bytes()).hexdigest()
        if not stamp.exists() or stamp.read_text() != wanted:
            run(project, "npm", "ci", "--no-audit", "--no-fund")
            stamp.write_text(wanted)
        yield


def run(project, *command):
    done = subprocess.run(
        command, cwd=project, capture_output=True, text=True, timeout=2 * PATIENCE, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout

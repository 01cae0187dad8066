"""A real Synapse on loopback that talks to nobody else. It is installed on demand, by itself."""

import fcntl
import json
import subprocess
import sys
import urllib.request
from pathlib import Path

from dixit_cli.supervisor.ports import free_port
from tests.support.waiting import PATIENCE, until

PINS = Path(__file__).with_name("synapse.txt")
HOME = Path(sys.prefix, "synapse")
NAME = "dixit.test"
UNLIMITED = {"per_second": 1000, "burst_count": 1000}


def installed():
    """Its Python. In the project's environment, its many libraries could hide a missing one."""
    uv, python, stamp = Path(sys.executable).with_name("uv"), HOME / "bin/python", HOME / "pins"
    with PINS.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists() or stamp.read_text() != PINS.read_text():
            subprocess.run([uv, "venv", "-q", "--clear", "-p", sys.executable, HOME], check=True)
            subprocess.run([uv, "pip", "install", "-q", "-p", python, "-r", PINS], check=True)
            stamp.write_text(PINS.read_text())
    return python


class Synapse:
    """It starts at once, so that a host can start beside it. Then call `wait_until_ready`."""

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        (folder / "signing.key").write_text(f"ed25519 a_test {'A' * 43}\n")
        self._log = folder / "log"
        listener = {"port": self.port, "bind_addresses": ["127.0.0.1"], "type": "http"}
        config = {
            "server_name": NAME,
            "listeners": [listener | {"resources": [{"names": ["client", "media"]}]}],
            "federation_domain_whitelist": [],
            "trusted_key_servers": [],
            "report_stats": False,
            "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
            "media_store_path": str(folder / "media"),
            "signing_key_path": str(folder / "signing.key"),
            "macaroon_secret_key": "for tests",
            "enable_registration": True,
            "enable_registration_without_verification": True,
            "bcrypt_rounds": 4,
            "presence": {"enabled": False},
            "push": {"enabled": False},
            "stats": {"enabled": False},
            "thumbnail_sizes": [],
            **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation"), UNLIMITED),
            "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), UNLIMITED),
            "rc_joins": {"local": UNLIMITED},
            "rc_invites": dict.fromkeys(("per_room", "per_user", "per_issuer"), UNLIMITED),
        }
        (folder / "config.yaml").write_text(json.dumps(config))
        command = [installed(), "-m", "synapse.app.homeserver", "-c", folder / "config.yaml"]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(command, cwd=folder, stderr=log, env={})

    def wait_until_ready(self):
        def answers():
            assert self._process.poll() is None, self._log.read_text()[-3000:]
            try:
                return urllib.request.urlopen(f"{self.url}/health", timeout=PATIENCE).read()
            except OSError:
                return None

        until(answers, "Synapse")
        return self

    def close(self):
        self._process.kill()
        self._process.wait()

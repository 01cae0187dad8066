"""The system's nats-server, run as part of a host."""

import os
import re
import secrets
import shutil
import subprocess
import sys
from pathlib import Path

from msgspec import Struct, json
from msgspec.structs import replace

from dixit_bus.errors import SetupError
from dixit_bus.server import Server, check_version
from dixit_cli.folder import Folder
from dixit_cli.network import check_port, free_port

_SETTINGS = "embedded.json"
LOG = "nats-server.log"


class Embedded(Struct, frozen=True):
    """Kept in the data folder, so that adapters find the same port after a restart."""

    port: int
    password: str

    @property
    def server(self) -> Server:
        return Server(f"nats://host:{self.password}@127.0.0.1:{self.port}")


def find_program() -> tuple[str, tuple[int, ...]]:
    """The nats-server to embed, and its version."""
    chosen = os.environ.get("DIXIT_NATS_SERVER")
    search = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    program = shutil.which(chosen or "nats-server", path=search)
    if program is None and chosen:
        raise SetupError(
            f"DIXIT_NATS_SERVER names {chosen}, which is no program. Mend or unset it."
        )
    if program is None:
        install = "brew install" if sys.platform == "darwin" else "sudo apt-get install"
        raise SetupError(
            f"nats-server is not installed. Run `{install} nats-server`, or use --nats URL."
        )
    said = subprocess.run([program, "-v"], capture_output=True, text=True, check=False).stdout
    found = re.search(r"(\d+)\.(\d+)\.(\d+)", said)
    if found is None:
        raise SetupError(f"{program} is no nats-server. Name one in DIXIT_NATS_SERVER.")
    version = tuple(map(int, found.groups()))
    check_version(version)
    return program, version


def settle(folder: Folder, port: int | None) -> Embedded:
    """The folder's port and password, made up on first use. `port` overrides the former."""
    stored = folder.path / _SETTINGS
    if stored.exists():
        embedded = json.decode(stored.read_bytes(), type=Embedded)
    else:
        embedded = Embedded(free_port(), secrets.token_hex(24))
    embedded = replace(embedded, port=port or embedded.port)
    try:
        check_port("127.0.0.1", embedded.port, "--nats-port")
    except SetupError:
        if port:
            raise
        embedded = replace(embedded, port=free_port())
    folder.write(_SETTINGS, json.encode(embedded))
    return embedded


def write_config(folder: Folder, embedded: Embedded) -> Path:
    """Loopback only, and no WebSocket, MQTT, leaf node or monitoring port."""
    config = {
        "listen": f"127.0.0.1:{embedded.port}",
        "log_file": str(folder.path / LOG),
        "logfile_size_limit": 10 * 2**20,
        # By default the limit is a share of the free space, which shrinks as games are stored.
        "jetstream": {"store_dir": str(folder.path), "max_file_store": 2**50},
        "accounts": {
            "HOST": {
                "jetstream": "enabled",
                "users": [{"user": "host", "password": embedded.password}],
            }
        },
    }
    return folder.write("nats-server.conf", json.format(json.encode(config)))

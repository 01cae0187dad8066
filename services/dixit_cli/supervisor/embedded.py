"""A nats-server, run as part of a host."""

import asyncio
import fcntl
import hmac
import os
import secrets
import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct, json
from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import Server, connect
from dixit_cli.supervisor import accounts
from dixit_cli.supervisor.accounts import Account
from dixit_cli.supervisor.adapter_register import Register
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.ports import check_port, free_port
from dixit_schemas.subjects import BOTS

_SETTINGS = "embedded.json"
_CONFIG = "nats-server.conf"
_PID = "nats-server.pid"
LOG = "nats-server.log"
_RELOAD_SECONDS = 60
_PROBE = "dixit_probe"


class Embedded(Struct, frozen=True):
    """Kept in the data folder, so that adapters find the same port after a restart."""

    port: int
    password: str

    @property
    def server(self) -> Server:
        return self.server_for(accounts.HOST_USER, self.password)

    def server_for(self, user: str, password: str) -> Server:
        return Server(f"nats://{user}:{password}@127.0.0.1:{self.port}")

    def derived_password(self, purpose: bytes) -> str:
        return hmac.digest(self.password.encode(), purpose, "sha256").hex()


def settle(folder: Folder, port: int | None) -> Embedded:
    """The folder's port and password, made up on first use. `port` overrides the former."""
    embedded = _stored(folder) or Embedded(free_port(), secrets.token_hex(24))
    embedded = replace(embedded, port=port or embedded.port)
    try:
        check_port("127.0.0.1", embedded.port, "--nats-port")
    except SetupError:
        if port:
            raise
        embedded = replace(embedded, port=free_port())
    folder.write(_SETTINGS, json.encode(embedded))
    return embedded


def server_of(folder: Folder) -> Server | None:
    embedded = _stored(folder)
    return embedded.server if embedded else None


def is_embedded(folder: Folder, server: Server) -> bool:
    own = server_of(folder)
    return own is not None and own.url == server.url


def server_for_bots(folder: Folder, server: Server) -> Server:
    """The bots' narrow account on the embedded server. An operator's own is left as it is."""
    embedded = _stored(folder)
    if embedded is None or not is_embedded(folder, server):
        return server
    return embedded.server_for(BOTS, embedded.derived_password(BOTS.encode()))


def write_config(folder: Folder, embedded: Embedded, fsync: bool) -> Path:
    """Loopback only, and no WebSocket, MQTT, leaf node or monitoring port."""
    # Adapters come back as soon as the server does, and some give up if it refuses them.
    earlier = _config(folder).get("accounts", {})
    adapters = {k: v for k, v in earlier.items() if k.startswith(accounts.ADAPTER_PREFIX)}
    syncing = {"sync_interval": "always"} if fsync else {}
    config = {
        "listen": f"127.0.0.1:{embedded.port}",
        "log_file": str(folder.path / LOG),
        "logfile_size_limit": 10 * 2**20,
        "pid_file": str(folder.path / _PID),
        # By default the limit is a share of the free space, which shrinks as games are stored.
        "jetstream": {"store_dir": str(folder.path), "max_file_store": 2**50} | syncing,
        "accounts": _accounts(embedded, adapters),
    }
    return folder.write(_CONFIG, json.format(json.encode(config)))


def syncs(folder: Folder) -> bool:
    return bool(_config(folder).get("jetstream", {}).get("sync_interval") == "always")


async def admit_adapters(folder: Folder, nc: Nats) -> None:
    """Make the running server's accounts those of the register. Returns once that holds."""
    embedded = _stored(folder)
    assert embedded is not None
    with (folder.path / "accounts.lock").open("a") as lock:
        # Of two commands at once, the later must not write an earlier reading of the register.
        await asyncio.to_thread(fcntl.flock, lock, fcntl.LOCK_EX)
        valid = [each for each in await Register(nc).all() if not each.revoked]
        adapters = dict(map(accounts.adapter, valid))
        if await lets_in(_probe(embedded, adapters)):
            return
        # nats-server connects a new account's imports only at the reload after the first.
        for final in (False, True):
            config = _config(folder) | {"accounts": _accounts(embedded, adapters, final)}
            folder.write(_CONFIG, json.format(json.encode(config)))
            await _reload(folder, _probe(embedded, adapters, final))


async def _reload(folder: Folder, probe: Server) -> None:
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(int((folder.path / _PID).read_text()), signal.SIGHUP)
    give_up = time.monotonic() + _RELOAD_SECONDS
    while not await lets_in(probe):
        if time.monotonic() > give_up:
            raise SetupError(
                "nats-server has not taken the change, which will hold from the host's next "
                f"start. Its log is {folder.path / LOG}."
            )
        await asyncio.sleep(0.05)


def _probe(embedded: Embedded, adapters: dict[str, Account], final: bool = True) -> Server:
    """A reload has no answer. This user can do nothing, but gets in only once it is done."""
    return embedded.server_for(_PROBE, embedded.derived_password(json.encode([adapters, final])))


def _accounts(
    embedded: Embedded, adapters: dict[str, Account], final: bool = True
) -> dict[str, Account]:
    probe = {"user": _PROBE, "password": urlsplit(_probe(embedded, adapters, final).url).password}
    return {
        accounts.HOST: accounts.host(embedded.password),
        accounts.BOTS: accounts.bots(embedded.derived_password(BOTS.encode())),
        _PROBE: {"users": [probe | {"permissions": {"publish": {"deny": ">"}}}]},
        **adapters,
    }


def _stored(folder: Folder) -> Embedded | None:
    return folder.read(_SETTINGS, Embedded)


def _config(folder: Folder) -> dict[str, Any]:
    return folder.read(_CONFIG, dict[str, Any]) or {}


async def lets_in(server: Server) -> bool:
    try:
        await (await connect(server)).close()
    except SetupError:
        return False
    return True

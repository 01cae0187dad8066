"""A real, throwaway host for an adapter's own tests: `with TestHost() as host:`."""

import asyncio
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import AbstractAsyncContextManager, ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from dixit_client._client import Client

# However the tests end, the shell sees their pipe close and stops its process group.
_LIFELINE = """exec 3<&0; sh -c 'read _; kill 0' <&3 >/dev/null & exec "$@" </dev/null 3<&-"""
_FOR_TESTS = {"DIXIT_RATE_LIMIT": "off", "DIXIT_BOT_PACE": "0", "DIXIT_BOT_MODEL": "off"}
_STOP_SECONDS = 30


class TestHost:
    """`dixit-host up` on a free port and an empty folder, with quick bots and no rate limits.

    Use it with `with` or `async with`. `url` is its gateway. `credentials` is `NAME:SECRET` for an
    adapter called `adapter`, and `nats` an address with those in it. `options` go to `up`.
    """

    __test__ = False

    url: str
    credentials: str
    nats: str
    data: Path

    def __init__(self, *options: str, adapter: str = "test", all_games: bool = False) -> None:
        self._options = options
        self._adding = [adapter, *["--all-games"] * all_games]
        self._all_games = all_games
        self._command = _installed_host()
        self._stack = ExitStack()

    def client(self) -> AbstractAsyncContextManager[Client]:
        """The adapter, over HTTP."""
        return Client.http(self.url, self.credentials, all_games=self._all_games)

    def run(self, *arguments: str) -> str:
        """What a `dixit-host` command prints about this host."""
        command = [*self._command, *arguments]
        done = subprocess.run(
            command, env=self._environment(), capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise RuntimeError(f"dixit-host {shlex.join(arguments)} failed:\n{done.stderr}")
        return done.stdout

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.data = Path(stack.enter_context(TemporaryDirectory(prefix="dixit-"))) / "data"
            self._start(stack)
            added = json.loads(self.run("adapter", "add", *self._adding, "--json"))
            self.credentials = added["credentials"]
            self.nats = added["nats"].replace("://", f"://{self.credentials}@")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    async def __aenter__(self) -> Self:
        return await asyncio.to_thread(self.__enter__)

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self._stack.close)

    def _start(self, stack: ExitStack) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        up = [*self._command, "up", "--port", str(port), "--no-fsync", *self._options]
        log = self.data.with_name("log")
        with log.open("wb") as errors:
            host = subprocess.Popen(
                ["/bin/sh", "-c", _LIFELINE, "sh", *up],
                env=self._environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,
            )
        stack.callback(_stop, host)
        assert host.stdout
        # It prints its first line when it is ready, and gives up by itself if it cannot be.
        if not host.stdout.readline():
            raise RuntimeError(f"The test host did not start:\n{log.read_text()}")

    def _environment(self) -> dict[str, str]:
        """Nothing in it may point at the developer's own host."""
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("DIXIT_") or name == "DIXIT_NATS_SERVER"
        }
        return kept | _FOR_TESTS | {"DIXIT_DATA": str(self.data)}


def _installed_host() -> list[str]:
    if find_spec("dixit_cli"):
        return [sys.executable, "-P", "-m", "dixit_cli"]
    if program := shutil.which("dixit-host"):
        return [program]
    raise RuntimeError(
        "A test host needs dixit-host. Install it beside dixit-client, or put it on your PATH."
    )


def _stop(host: subprocess.Popen[bytes]) -> None:
    try:
        host.communicate(timeout=_STOP_SECONDS)
    except subprocess.TimeoutExpired:
        host.kill()
        host.wait()

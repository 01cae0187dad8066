"""What the benchmarks share: servers to measure, and their use of CPU and memory."""

import asyncio
import json
import os
import resource
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from dixit_bus.jetstream.server import Server
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.ports import free_port
from dixit_client import Client, new_token
from dixit_schemas import commands as c
from dixit_schemas.rules import RuleChoices
from dixit_schemas.views import View

DRIVER = Path(__file__).with_name("driver")
DIXIT_HOST = [sys.executable, "-m", "dixit_cli"]


@dataclass
class Measured:
    """A server, and each of its processes by the name of its first service."""

    kind: str
    url: str
    family: dict[psutil.Process, str]

    def cpu_seconds(self) -> dict[str, float]:
        return {name: sum(p.cpu_times()[:2]) for p, name in self.family.items()}

    def megabytes(self) -> dict[str, float]:
        """Proportional set size, where the system tells it: shared pages count once in all."""
        sizes = {name: p.memory_full_info() for p, name in self.family.items()}
        return {name: getattr(size, "pss", size.rss) / 2**20 for name, size in sizes.items()}


class Running(Measured):
    """A server that one process started."""

    def __init__(self, kind: str, url: str, process: subprocess.Popen[bytes], folder: Path) -> None:
        parent = psutil.Process(process.pid)
        super().__init__(kind, url, {parent: "up" if kind == "dixit-host" else kind})
        self.process, self.folder = process, folder
        for child in parent.children():
            line = " ".join(child.cmdline()).split()
            self.family[child] = line[line.index("serve") + 1] if "serve" in line else "nats"

    @property
    def nats(self) -> Server:
        host = Folder(self.folder).running()
        assert host is not None
        return host.server


def is_ready(url: str) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"{url}/readyz", timeout=20):
        return True
    return False


@contextmanager
def stopping(process: subprocess.Popen[Any]) -> Iterator[None]:
    try:
        yield
    finally:
        process.terminate()
        process.wait()


@contextmanager
def dixit_host(folder: Path, **variables: str) -> Iterator[Running]:
    """The ordinary `dixit-host up`, with rate limits off."""
    port = free_port()
    environment = os.environ | {"DIXIT_DATA": str(folder), "DIXIT_RATE_LIMIT": "off"} | variables
    command = [*DIXIT_HOST, "up", "--port", str(port)]
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    with stopping(process):
        url = f"http://127.0.0.1:{port}"
        while not is_ready(url):
            assert process.poll() is None, "dixit-host did not start"
            time.sleep(0.02)
        yield Running("dixit-host", url, process, folder)


@contextmanager
def boardgame_io(folder: Path) -> Iterator[Running]:
    port = free_port()
    command = ["node", str(DRIVER / "peer-server.js"), str(port)]
    environment = os.environ | {"NODE_ENV": "production"}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    with stopping(process):
        assert process.stdout and process.stdout.readline(), "boardgame.io did not start"
        yield Running("boardgame.io", f"http://127.0.0.1:{port}", process, folder)


def drive(
    server: Measured,
    mode: str,
    games: int,
    seconds: int,
    seated: Callable[[], object] = lambda: None,
) -> dict[str, Any]:
    """The driver's result, with the server's CPU while it played and memory when it had."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    arguments = [DRIVER / "drive.js", server.kind, server.url, mode, games, seconds]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", *map(str, arguments)], **pipes) as driver:
        assert driver.stdin and driver.stdout and driver.stdout.readline(), "the driver failed"
        seated()
        before = server.cpu_seconds()
        print("go", file=driver.stdin, flush=True)
        result: dict[str, Any] = json.loads(driver.stdout.readline())
        moves, after = result["moves"], server.cpu_seconds()
        cpu = {name: 1000 * (after[name] - before[name]) / moves for name in after}
        return result | {"rate": moves / result["seconds"], "cpu": cpu, "mb": server.megabytes()}


class Game:
    """Five people at one table, over the client."""

    def __init__(self, client: Client, id: str, tokens: dict[str, str]) -> None:
        self.client, self.id, self.tokens = client, id, tokens
        self.commands = 0

    @classmethod
    async def start(cls, client: Client, rules: RuleChoices | None = None) -> "Game":
        owner, tokens = new_token(), {}
        id = (await client.create(c.CreateGame(rules), owner)).game
        for seat in range(5):
            token = new_token()
            tokens[str((await client.send(id, c.JoinGame(f"P{seat}"), token)).player)] = token
        await client.send(id, c.StartGame(), owner)
        return cls(client, id, tokens)

    async def play(self, until_round: int | None = None) -> None:
        """To the end, or to the start of a round."""
        number = 0
        while True:
            view = await self.client.view(self.id)
            if view.ending or (view.awaited and view.round == until_round):
                return
            if view.number == number:
                await asyncio.sleep(0.01)
            number = view.number
            await asyncio.gather(*(self._move(player, number) for player in view.awaited))

    async def _move(self, player: str, number: int) -> None:
        view = await self.client.view(self.id, self.tokens[player], at_least=number)
        await self.client.send(self.id, first_legal_move(view), self.tokens[player])
        self.commands += 1


def first_legal_move(view: View) -> c.Move:
    if view.phase == "clue":
        return c.GiveClue(view.round, view.hand[0], "Alice in Wonderland")
    if view.phase == "submit":
        return c.SubmitCard(view.round, view.hand[0])
    return c.CastVote(view.round, view.choices[0])

"""What one careless caller can do to a host. Each flood goes on until it is cancelled."""

import asyncio
import socket
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from urllib.parse import urlsplit

import aiohttp
import nats.errors
from msgspec import json
from nats.aio.client import Client as Nats
from openpyxl import Workbook

from dixit_bus.jetstream.requests import request
from dixit_client import Client, new_token
from dixit_schemas import commands as c
from dixit_schemas import subjects
from infra.bench.rig import Game

# The other tables come from 127.0.0.1. On macOS, first: sudo ifconfig lo0 alias 127.0.0.2
SOURCE = ("127.0.0.2", 0)

_UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
)

Act = Callable[[], Awaitable[object]]


@dataclass
class Caller:
    url: str
    nc: Nats
    http: aiohttp.ClientSession
    outcomes: Counter[str] = field(default_factory=Counter)

    async def repeat(self, act: Act) -> None:
        while True:
            try:
                self.outcomes[str(await act())] += 1
            except (OSError, aiohttp.ClientError, nats.errors.TimeoutError):
                self.outcomes["no answer"] += 1
                await asyncio.sleep(1)

    async def call(self, path: str, body: object = None, token: str | None = None) -> int:
        data = json.encode(body) if isinstance(body, dict) else body
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        method = "GET" if body is None else "POST"
        async with self.http.request(method, path, data=data, headers=headers) as response:
            await response.read()
            return response.status

    async def hold(self, *parts: bytes, times: int = 1) -> str:
        """Send those, the last so many times, and read nothing for five seconds."""
        loop = asyncio.get_running_loop()
        with socket.socket() as line, suppress(TimeoutError):
            line.setblocking(False)
            line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            line.bind(SOURCE)
            async with asyncio.timeout(5):
                await loop.sock_connect(line, ("127.0.0.1", urlsplit(self.url).port))
                for part in (*parts[:-1], *parts[-1:] * times):
                    await loop.sock_sendall(line, part)
                    await asyncio.sleep(0)
                await asyncio.Event().wait()
        return "held"

    async def game(self) -> Game:
        return await Game.start(Client.on(self.nc, subjects.WEB))


def _head(line: str, headers: str) -> bytes:
    return f"{line} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n".encode()


def _frame(message: object) -> bytes:
    data = json.encode(message)
    return bytes((0x81, 0x80 | len(data), 0, 0, 0, 0)) + data


async def nothing(caller: Caller) -> list[Act]:
    return []


async def nats_requests(caller: Caller) -> list[Act]:
    def view(game: Game) -> Act:
        async def ask() -> str:
            answer = await request(caller.nc, subjects.ask_game("noisy", "view", game.id), b"", 10)
            return json.decode(answer).get("code", "answered")

        return ask

    return [view(await caller.game()) for _ in range(10)] * 500


async def http_requests(caller: Caller) -> list[Act]:
    deck = await Client.on(caller.nc, subjects.WEB).deck()
    picture = f"/api/decks/{deck.info.id}/cards/{deck.cards[0].id}"
    return [lambda: caller.call(picture), lambda: caller.call("/static/api.js")] * 500


async def qr_codes(caller: Caller) -> list[Act]:
    return [lambda: caller.call("/qr", b"x" * 800)] * 100


async def unfinished_uploads(caller: Caller) -> list[Act]:
    head = _head("POST /t/preview?filename=a.csv", "Content-Length: 9900000\r\n")
    return [lambda: caller.hold(head, b"x" * 100_000, times=98)] * 90


async def heavy_files(caller: Caller) -> list[Act]:
    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "Name", "far"
    book.save(file := BytesIO())
    return [
        lambda: caller.call("/t/preview?filename=a.xlsx", file.getvalue()),
        lambda: caller.call('/t/preview?entrants=10000&setup={"rounds":30}', b""),
    ] * 20


async def garbage(caller: Caller) -> list[Act]:
    noise = b"\x81" * 200_000
    return [lambda: caller.hold(noise, times=100)] * 100


async def idle_connections(caller: Caller) -> list[Act]:
    return [caller.hold] * 3_000


async def chat_with_new_tokens(caller: Caller) -> list[Act]:
    path = f"/api/games/{(await caller.game()).id}/chat"
    return [lambda: caller.call(path, {"text": "x" * 2_000, "name": "Spam"}, new_token())] * 200


async def tournaments_of_bots(caller: Caller) -> list[Act]:
    async def run() -> int:
        token, setup = new_token(), {"format": "swiss", "auto_start": True, "break_seconds": 0}
        create = {"type": "CreateTournament", "name": "Bots", "setup": setup}
        headers = {"Authorization": f"Bearer {token}"}
        async with caller.http.post("/api/tournaments", json=create, headers=headers) as response:
            if not response.ok:
                return response.status
            path = f"/api/tournaments/{(await response.json())['tournament']}/commands"
        for batch in range(100):
            bots = [{"name": f"Bot {batch}-{number}", "bot": True} for number in range(100)]
            if await caller.call(path, {"type": "AddEntrants", "entrants": bots}, token) != 200:
                break
        return await caller.call(path, {"type": "StartRound"}, token)

    return [run] * 5


async def pings(caller: Caller) -> list[Act]:
    head = _head(f"GET /api/games/{(await caller.game()).id}/socket", _UPGRADE)
    hello, many = _frame({"type": "Hello"}), _frame({"type": "Ping"}) * 1_000
    return [lambda: caller.hold(head, hello, many, times=1_000)] * 100


async def sockets_that_never_read(caller: Caller) -> list[Act]:
    client, token = Client.on(caller.nc, subjects.WEB), new_token()
    game = (await client.create(c.CreateGame(), token)).game
    await client.send(game, c.JoinGame("Ann"), token)
    for _ in range(200):
        await client.say(game, "\N{RABBIT}" * 2_000, token)
    head = _head(f"GET /api/games/{game}/socket", _UPGRADE)
    return [lambda: caller.hold(head, _frame({"type": "Hello", "chat_after": 0}))] * 1_000


# Each gives what the caller does at once, and again the moment that it is over.
FLOODS = {
    flood.__name__: flood
    for flood in (
        nothing,
        nats_requests,
        http_requests,
        qr_codes,
        unfinished_uploads,
        heavy_files,
        garbage,
        idle_connections,
        chat_with_new_tokens,
        tournaments_of_bots,
        pings,
        sockets_that_never_read,
    )
}

"""Reaching a NATS server."""

import asyncio
import logging
import re
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import nats.errors
from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError

Version = tuple[int, ...]

# The first that can sync each message before it answers.
OLDEST = (2, 10, 0)
# Older servers rewrite a block after a purge without syncing it, and before 2.14 they ignore a
# sync that fails.
SYNCS_EVERYTHING = (2, 15, 0)
# Older servers sync each message of an atomic batch by itself.
SHARES_SYNCS = (2, 15, 0)
# Older servers accept both of two racing appends on a replicated stream.
OLDEST_FOR_REPLICAS = (2, 11, 0)

# nats-py's defaults give up for good after two minutes, and take four to notice a dead server.
STAY_CONNECTED: dict[str, Any] = {
    "max_reconnect_attempts": -1,
    "reconnect_time_wait": 0.25,
    "ping_interval": 2,
    "max_outstanding_pings": 3,
}

# A login runs to the last @ before the next server, and may itself hold commas and slashes.
_ONE_SERVER = re.compile(
    r"(?P<scheme>\w+://)?(?:(?P<login>(?:(?!,\w+://).)*?)@)?(?P<address>[^@,]+)(?:,|$)", re.DOTALL
)

# nats-py's way of upgrading to TLS makes asyncio say this whenever a connection closes.
logging.getLogger("asyncio").addFilter(lambda record: "eof_received()" not in str(record.msg))


class Server(Struct, frozen=True, omit_defaults=True):
    """`url` may list several servers, with commas, and may carry a user and password or a token."""

    url: str
    creds: str | None = None
    ca: str | None = None
    cert: str | None = None
    key: str | None = None
    replicas: int = 1

    @property
    def urls(self) -> list[str]:
        """Without credentials: a password may hold what a URL cannot, and errors quote URLs."""
        return [f"{each['scheme'] or 'nats://'}{each['address']}" for each in self._servers]

    @property
    def shown(self) -> str:
        return ",".join(each["address"] for each in self._servers)

    @property
    def login(self) -> dict[str, Any]:
        """As nats-py takes it."""
        given = next(filter(None, (each["login"] for each in self._servers)), "")
        user, colon, password = given.partition(":")
        return {"user": user, "password": password} if colon else {"token": given or None}

    @property
    def _servers(self) -> list[re.Match[str]]:
        return list(_ONE_SERVER.finditer(self.url.strip()))

    def __repr__(self) -> str:
        return f"Server({self.shown})"

    def tls(self) -> ssl.SSLContext | None:
        if not (self.ca or self.cert):
            return None
        context = ssl.create_default_context(cafile=self.ca)
        if self.cert:
            context.load_cert_chain(self.cert, self.key)
        return context


def version_of(nc: Nats) -> tuple[int, int, int]:
    version = nc.connected_server_version
    return version.major, version.minor, version.patch


def dotted(version: Version) -> str:
    return ".".join(map(str, version))


def check_version(version: Version, replicas: int = 1) -> None:
    needed = OLDEST if replicas == 1 else OLDEST_FOR_REPLICAS
    if version < needed:
        purpose = "to sync moves to the disk" if replicas == 1 else "for replicas"
        raise SetupError(
            f"nats-server {dotted(version)} is too old {purpose}: "
            f"install {dotted(needed)} or later."
        )


async def connect(server: Server, name: str = "dixit-host") -> Nats:
    """Fails at once if the server cannot be reached, but once connected never gives up."""
    nc = Nats()
    errors: list[Exception] = []

    async def note(error: Exception) -> None:
        # After refusing a password the server hangs up, and that second error says less.
        errors[:] = [*errors, error][:1]

    options: dict[str, Any] = STAY_CONNECTED | {"max_reconnect_attempts": 1}
    try:
        await nc.connect(
            server.urls,
            name=name,
            tls=server.tls(),
            user_credentials=server.creds,
            error_cb=note,
            **server.login,
            **options,
        )
    except (nats.errors.Error, OSError, ValueError, TimeoutError) as error:
        cause = errors[0] if errors else error
        raise SetupError(
            f"Cannot reach NATS at {server.shown} ({str(cause) or type(cause).__name__}). "
            "Check that it is running, and the address and credentials."
        ) from error
    nc.options["max_reconnect_attempts"] = STAY_CONNECTED["max_reconnect_attempts"]
    return nc


@asynccontextmanager
async def connected(server: Server, name: str = "dixit-host") -> AsyncIterator[Nats]:
    nc = await connect(server, name)
    try:
        yield nc
    finally:
        await asyncio.shield(nc.close())

"""Which adapters a gateway knows, kept up to date from the host's settings."""

import asyncio
import hmac
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import nats.errors
import structlog
from msgspec import DecodeError, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_client import Client, RefusedError
from dixit_schemas.adapters import BAD_CREDENTIALS, PRESENT_SECONDS
from dixit_schemas.credentials import SUBJECT, Registration
from dixit_schemas.ids import ADAPTER_NAME, key_of
from dixit_schemas.replies import try_again
from dixit_schemas.subjects import RESERVED, ask_host

_log = structlog.get_logger()


@dataclass
class Known:
    """One adapter, for as long as its credentials hold.

    An open socket may outlive its adapter by many seconds. So it stands for the adapter's presence
    only until the adapter `speaks_for_itself`.
    """

    registration: Registration
    client: Client
    connections: set[asyncio.Transport] = field(default_factory=set)
    sockets: int = 0
    speaks_for_itself: bool = False
    revoked: bool = False

    @contextmanager
    def holding(self, connection: asyncio.Transport | None, is_socket: bool) -> Iterator[None]:
        """Revoking the credentials cuts this connection."""
        if connection is None or self.revoked:
            raise ConnectionResetError
        self.connections.add(connection)
        self.sockets += is_socket
        try:
            yield
        finally:
            self.connections.discard(connection)
            self.sockets -= is_socket
            self.speaks_for_itself &= bool(self.sockets)


class Credentials:
    def __init__(self, nc: Nats) -> None:
        self._nc = nc
        self._stream = Stream(nc, layout.SETTINGS)
        self._known: dict[str, Known] = {}
        self._sequences: dict[str, int] = {}

    async def follow(self) -> None:
        async for batch in self._stream.follow([SUBJECT.format("*")], 1):
            for stored in batch:
                self._learn(stored)

    async def vouch(self) -> None:
        """Tell the game service, again and again, which adapters have a socket here."""
        while True:
            await asyncio.sleep(PRESENT_SECONDS)
            for name, known in list(self._known.items()):
                if known.sockets and not known.speaks_for_itself:
                    await self.say_present(name)

    async def say_present(self, name: str) -> None:
        # Held back until NATS is there again, it would no longer be true.
        if self._nc.is_connected:
            with suppress(nats.errors.Error):
                await self._nc.publish(ask_host(name, "present"))

    def recall(self, credentials: str) -> Known | None:
        name, _, secret = credentials.partition(":")
        known = self._known.get(name) if secret.isascii() else None
        right = known and hmac.compare_digest(known.registration.sha256, key_of(secret))
        return known if right else None

    async def check(self, credentials: str) -> Known:
        name = credentials.partition(":")[0]
        # Only the store can say that credentials are wrong: these may be a moment old.
        if not self.recall(credentials) and ADAPTER_NAME.fullmatch(name):
            try:
                if stored := await self._stream.last(SUBJECT.format(name)):
                    self._learn(stored)
            except Unavailable as error:
                raise RefusedError(try_again("The host cannot reach its storage.")) from error
        if known := self.recall(credentials):
            return known
        raise RefusedError(BAD_CREDENTIALS)

    def _learn(self, stored: Stored) -> None:
        name = stored.subject.rpartition(".")[2]
        if stored.sequence <= self._sequences.get(name, 0):
            return
        self._sequences[name] = stored.sequence
        if replaced := self._known.pop(name, None):
            replaced.revoked = True
            for connection in list(replaced.connections):
                connection.abort()
        try:
            registration = json.decode(stored.data, type=Registration)
        except DecodeError as error:
            _log.error("credentials cannot be read", adapter=name, error=str(error))
            return
        if not registration.revoked and name not in RESERVED:
            # As for `web`, the feed of all games lets an adapter watch any game whose id it has.
            client = Client.on(self._nc, name, all_games=True, patience=0, awaited=False)
            self._known[name] = Known(registration, client)

"""Running a service on a connection of its own, under FastStream."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager, suppress
from typing import Any

import nats.errors
import structlog
from faststream import FastStream
from faststream.nats import NatsBroker
from faststream.nats.security import NatsCredentials, NatsSecurity, NatsToken, NatsUserPassword

from dixit_bus.jetstream.server import STAY_CONNECTED, Server, connected
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.runtime.service import Receiver, Service
from dixit_bus.store import layout
from dixit_schemas import subjects

_log = structlog.get_logger()


class BrokerService(Service):
    def __init__(
        self, name: str, server: Server, limited: bool = True, neighbours: Neighbours | None = None
    ) -> None:
        super().__init__(name, server, limited, neighbours)
        self._broker = NatsBroker(
            server.urls,
            name=f"dixit-{name}",
            security=_security(server),
            # A gateway in this process listens here, for the news of other instances alone.
            no_echo=name == "game",
            apply_types=False,
            serializer=None,
            decoder=_raw_message,
            logger=None,
            error_cb=_note_error,
            graceful_timeout=2,
            drain_timeout=2,
            **STAY_CONNECTED,
        )

    def listen(self, subject: str, queue: str, receive: Receiver) -> None:
        self._broker.subscriber(subject, queue=queue, no_reply=True)(receive)

    @asynccontextmanager
    async def serving(
        self, setup: Callable[[Service], AbstractAsyncContextManager[None]]
    ) -> AsyncIterator[None]:
        """`setup` registers the answers and holds the rest open."""
        # The broker would retry a wrong address or password for ever, and say nothing.
        async with connected(self.server) as nc:
            # The bots' narrow account has no JetStream.
            if self.name != subjects.BOTS:
                await layout.prepare(nc, self.server.replicas)
        self.nc = await self._broker.connect()
        app = FastStream(self._broker, logger=None, serializer=None)
        async with setup(self), aclosing(self.requests):
            await app.start()
            try:
                yield
            finally:
                await self.finish_requests()
                # Stopping needs no goodbye from a server that is out of reach.
                with suppress(nats.errors.Error):
                    await app.stop()


def _security(server: Server) -> NatsSecurity:
    tls, login = server.tls(), server.login
    if server.creds:
        return NatsCredentials(server.creds, ssl_context=tls)
    if "user" in login:
        return NatsUserPassword(login["user"], login["password"], ssl_context=tls)
    return (
        NatsToken(login["token"], ssl_context=tls)
        if login["token"]
        else NatsSecurity(ssl_context=tls)
    )


async def _raw_message(message: Any) -> Any:
    return message.raw_message


async def _note_error(error: Exception) -> None:
    # Failed reconnections come four times a second, and the health check already shows them.
    if not isinstance(error, OSError | nats.errors.UnexpectedEOF):
        _log.warning("NATS error", error=str(error) or type(error).__name__)

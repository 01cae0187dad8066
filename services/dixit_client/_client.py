"""The client, and the ways to make one."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Self

import nats
from nats.aio.client import Client as Nats

from dixit_client._feed import Feeding
from dixit_client._nats import NatsTransport
from dixit_schemas import subjects
from dixit_schemas.ids import ADAPTER_NAME

_PATIENCE = 30.0


def new_token() -> str:
    """A secret that stands for one person. Keep it: it is their only way back to their seat."""
    return secrets.token_urlsafe(24)


class Client(Feeding):
    """A Dixit host, as one adapter sees it. One client can act for many people."""

    @classmethod
    def on(
        cls, nc: Nats, adapter: str, *, all_games: bool = False, patience: float = _PATIENCE
    ) -> Self:
        """A client on a NATS connection of your own. `all_games` needs the operator's grant."""
        if not ADAPTER_NAME.fullmatch(adapter):
            raise ValueError("An adapter's name is 1 to 32 lower-case letters, digits and dashes.")
        return cls(NatsTransport(nc, adapter, subjects.ALL if all_games else adapter), patience)

    @classmethod
    @asynccontextmanager
    async def nats(
        cls,
        url: str,
        adapter: str,
        *,
        all_games: bool = False,
        patience: float = _PATIENCE,
        **options: Any,
    ) -> AsyncIterator[Self]:
        """Connect over NATS, and stay connected. `options` go to `nats.connect`."""
        defaults: dict[str, Any] = {"reconnect_time_wait": 0.25, "ping_interval": 5}
        nc = await nats.connect(url, **(defaults | {"max_reconnect_attempts": 2} | options))
        # Only the first connection may give up.
        nc.options["max_reconnect_attempts"] = options.get("max_reconnect_attempts", -1)
        try:
            yield cls.on(nc, adapter, all_games=all_games, patience=patience)
        finally:
            await nc.close()

    @staticmethod
    def http(
        url: str,
        credentials: str | None = None,
        *,
        all_games: bool = False,
        patience: float = _PATIENCE,
    ) -> AbstractAsyncContextManager["Client"]:
        """Connect through a gateway. `credentials` is `NAME:SECRET`; `games` and `feed` need it."""
        # Services that only use NATS start sooner without aiohttp.
        from dixit_client._gateway import connect

        return connect(url, credentials, all_games, patience)

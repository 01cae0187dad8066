"""A client that reaches the host through its gateway."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from urllib.parse import urlsplit

import aiohttp

from dixit_client._bookmark import Bookmark
from dixit_client._client import Client
from dixit_client._http import Http, UnreachableError
from dixit_client._sockets import GatewayTransport
from dixit_client._wire import Page, RefusedError, read
from dixit_schemas.adapters import BAD_CREDENTIALS, CREDENTIALS_HEADER, NO_GRANT, Adapter, CaughtUp


class _GatewayClient(Client):
    _transport: GatewayTransport

    def _all_news(self, bookmark: Bookmark) -> AsyncGenerator[Page | CaughtUp, None]:
        return self._transport.feed(bookmark)


@asynccontextmanager
async def connect(
    url: str, credentials: str | None, all_games: bool, patience: float
) -> AsyncIterator[Client]:
    if "@" in url:
        raise ValueError("Give the credentials as an argument, and not in the gateway's address.")
    if urlsplit(url).scheme not in ("http", "https"):
        raise ValueError("Give the gateway's address with its scheme, as in http://localhost:8000.")
    headers = {} if credentials is None else {CREDENTIALS_HEADER: credentials.strip()}
    if not all(value.isascii() and value.isprintable() for value in headers.values()):
        raise RefusedError(BAD_CREDENTIALS)
    # Each followed game holds a connection, so a bounded pool would leave none for calls.
    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(connector=connector, headers=headers) as session:
        http = Http(session, url, all_games)
        await _check(http)
        async with aclosing(GatewayTransport(http)) as transport:
            yield _GatewayClient(transport, patience)


async def _check(http: Http) -> None:
    """A wrong address or secret shows at once. A host that is only busy is left to the calls."""
    try:
        adapter = read(await http.call("/api/adapter"), Adapter)
    except RefusedError as error:
        if isinstance(error, UnreachableError) or not error.retryable:
            raise
    else:
        if http.all_games and not adapter.all_games:
            raise RefusedError(NO_GRANT)

"""A gateway in the test's own process, where the test can reach its parts."""

from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp

from dixit_cli.supervisor.ports import free_port
from dixit_gateway.app import build, listening
from dixit_gateway.context import GATEWAY, Gateway
from dixit_gateway.settings import Settings


@dataclass
class Site:
    """It takes a session's calls, such as `get` and `ws_connect`."""

    gateway: Gateway
    url: str
    session: aiohttp.ClientSession

    def __getattr__(self, name):
        return getattr(self.session, name)


@asynccontextmanager
async def gateway_on(nc, **settings):
    port = free_port()
    app, url = build(nc, Settings(port=port, **settings)), f"http://127.0.0.1:{port}"
    connector = aiohttp.TCPConnector(limit=0)
    async with listening(app), aiohttp.ClientSession(url, connector=connector) as session:
        yield Site(app[GATEWAY], url, session)

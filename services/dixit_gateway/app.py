"""The gateway: the one place where its parts are wired together."""

import asyncio
import os
import socket
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing, suppress
from functools import partial
from ipaddress import ip_network
from pathlib import Path

from aiohttp import web
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.server import Server
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.runtime.rate_limits import Rates
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Client
from dixit_gateway import health
from dixit_gateway.admission import admit, slow_the_refused
from dixit_gateway.auth import sites
from dixit_gateway.auth.credentials import Credentials
from dixit_gateway.bounds.connections import Connections, raise_file_limit
from dixit_gateway.bounds.http_connection import HttpConnection
from dixit_gateway.bounds.turns import Turns
from dixit_gateway.bounds.workers import Workers
from dixit_gateway.context import GATEWAY, Gateway, caller_at
from dixit_gateway.routes import (
    adapters,
    bots,
    clubs,
    contracts,
    decks,
    games,
    inspector,
    languages,
    pages,
    search,
    seat_cookie,
    sheets,
    tournaments,
    uploads,
)
from dixit_gateway.routes.answers import typed_refusals
from dixit_gateway.settings import Settings
from dixit_gateway.sockets import game_socket, opening
from dixit_gateway.sockets.rooms import Rooms
from dixit_schemas import subjects

_BACKLOG = 2048
# Left to itself, the system would keep megabytes for each caller who does not read.
_SEND_BUFFER_BYTES = 128 * 1024


async def _follow_the_host(app: web.Application) -> AsyncIterator[None]:
    async with aclosing(Tasks()) as tasks:
        tasks.see_through(app[GATEWAY].credentials.follow)
        tasks.see_through(app[GATEWAY].credentials.vouch)
        yield


async def _common_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers["X-Content-Type-Options"] = "nosniff"
    # A game's id is its invitation, so it must not travel to other sites. Under
    # `no-referrer`, older browsers would hide the origin of the host's own pages too.
    response.headers["Referrer-Policy"] = "same-origin"


def build(nc: Nats, settings: Settings, neighbours: Neighbours | None = None) -> web.Application:
    app = web.Application(middlewares=[slow_the_refused, typed_refusals, admit])
    # Callers are told at once to retry: waiting here would only pile requests up.
    client = Client.on(nc, subjects.WEB, all_games=True, patience=0)
    proxies = tuple(ip_network(proxy, strict=False) for proxy in settings.trusted_proxies)
    limited = settings.rate_limit
    parts = Credentials(nc), Rooms(nc, neighbours or Neighbours()), Turns(limited), Workers(limited)
    app[GATEWAY] = Gateway(settings, nc, client, Rates(limited), proxies, *parts)
    app.cleanup_ctx.extend((_follow_the_host, health.report))
    app[opening.SOCKETS] = {}
    app.on_response_prepare.extend((_common_headers, sites.allow))
    app.on_shutdown.append(opening.close_all)
    for part in (
        games,
        game_socket,
        decks,
        uploads,
        sheets,
        adapters,
        bots,
        contracts,
        inspector,
        search,
        tournaments,
        clubs,
        seat_cookie,
        pages,
        languages,
    ):
        app.add_routes(part.routes)
    return app


@asynccontextmanager
async def listening(app: web.Application) -> AsyncIterator[None]:
    gateway = app[GATEWAY]

    def lone_caller_at(address: str) -> str | None:
        with suppress(ValueError):
            caller, is_proxy = caller_at(address, gateway.proxies)
            return None if is_proxy else caller
        return None

    connections = Connections(raise_file_limit(), gateway.settings.rate_limit, lone_caller_at)
    # A request whose caller has gone would still hold its body and its place in a line.
    runner = web.AppRunner(app, shutdown_timeout=1, handler_cancellation=True)
    await runner.setup()
    try:
        assert runner.server
        accept = partial(HttpConnection, runner.server, connections)
        create = partial(asyncio.get_running_loop().create_server, accept, backlog=_BACKLOG)
        host, port = gateway.settings.host, gateway.settings.port
        # asyncio's own socket for `::` would leave IPv4 out.
        both = partial(socket.create_server, family=socket.AF_INET6, dualstack_ipv6=True)
        server = await (create(sock=both((host, port))) if host == "::" else create(host, port))
        with closing(server):
            for listener in server.sockets:
                listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
            yield
    finally:
        await runner.cleanup()


@asynccontextmanager
async def serving(
    nc: Nats, settings: Settings, neighbours: Neighbours, server: Server, search_folder: Path
) -> AsyncIterator[None]:
    # Otherwise a file in the current folder could stand in for one of a worker's modules.
    os.environ["PYTHONSAFEPATH"] = "1"
    neighbours.take_requests_of(nc)
    app = build(nc, settings, neighbours)
    app[search.PLACE] = server, search_folder
    async with listening(app):
        yield

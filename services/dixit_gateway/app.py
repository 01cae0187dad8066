"""The gateway: the one place where its parts are wired together."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import aclosing
from ipaddress import ip_network

from aiohttp import web
from aiohttp.typedefs import Handler
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.hanging_up import hung_up_on
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Client
from dixit_gateway import health
from dixit_gateway.auth import cors
from dixit_gateway.auth.credentials import Credentials
from dixit_gateway.auth.rate_limits import Rates
from dixit_gateway.context import GATEWAY, KNOWN, Gateway, address_of, token_of
from dixit_gateway.routes import adapters, contracts, games, inspector, pages, sheets, tournaments
from dixit_gateway.routes.answers import typed_refusals
from dixit_gateway.settings import Settings
from dixit_gateway.sockets import game_socket
from dixit_gateway.sockets.rooms import Rooms
from dixit_schemas import limits, subjects
from dixit_schemas.adapters import CREDENTIALS_HEADER


@web.middleware
async def _admit(request: web.Request, handler: Handler) -> web.StreamResponse:
    if not request.path.startswith("/api/"):
        return await handler(request)
    gateway = request.config_dict[GATEWAY]
    if (credentials := request.headers.get(CREDENTIALS_HEADER)) is None:
        gateway.rates.request(address_of(request), token_of(request))
        return await handler(request)
    # Wrong credentials count against the address, so that nobody can use up an adapter's rate.
    if (known := gateway.credentials.recall(credentials)) is None:
        gateway.rates.request(address_of(request), None)
        known = await gateway.credentials.check(credentials)
    request[KNOWN] = known
    gateway.rates.request(address_of(request), token_of(request))
    with known.holding(request.transport):
        return await handler(request)


async def _follow_the_host(app: web.Application) -> AsyncIterator[None]:
    async with aclosing(Tasks()) as tasks:
        tasks.see_through(app[GATEWAY].credentials.follow)
        yield


async def _common_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers["X-Content-Type-Options"] = "nosniff"
    # A game's id is its invitation, so it must not travel to other sites.
    response.headers["Referrer-Policy"] = "no-referrer"


def build(nc: Nats, settings: Settings) -> web.Application:
    app = web.Application(
        middlewares=[cors.preflight, typed_refusals, _admit], client_max_size=limits.COMMAND_BYTES
    )
    # Callers are told at once to retry: waiting here would only pile requests up.
    client = Client.on(nc, subjects.WEB, all_games=True, patience=0)
    proxies = tuple(ip_network(proxy, strict=False) for proxy in settings.trusted_proxies)
    rates = Rates(settings.rate_limit)
    app[GATEWAY] = Gateway(settings, nc, client, rates, proxies, Credentials(nc), Rooms(nc))
    app.cleanup_ctx.extend((_follow_the_host, health.report))
    app[game_socket.SOCKETS] = set()
    app.on_response_prepare.extend((_common_headers, cors.allow))
    app.on_shutdown.append(game_socket.close_all)
    for part in (games, game_socket, sheets, adapters, contracts, inspector, tournaments, pages):
        app.add_routes(part.routes)
    return app


async def serve(nc: Nats, settings: Settings) -> None:
    """Serve until SIGINT or SIGTERM."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    runner = web.AppRunner(build(nc, settings), access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.host, settings.port, backlog=2048).start()
        async with aclosing(Tasks()) as tasks:
            closed = tasks.start(hung_up_on(nc))
            closed.add_done_callback(lambda _: stop.set())
            await stop.wait()
            if closed.done():
                raise closed.result()
    finally:
        await runner.cleanup()

"""What every request passes before its route."""

import asyncio
from contextlib import ExitStack

from aiohttp import web
from aiohttp.typedefs import Handler

from dixit_bus.runtime.rate_limits import SLOWED_SECONDS
from dixit_gateway.auth import sites
from dixit_gateway.bounds.http_connection import connection_of, size_of
from dixit_gateway.context import GATEWAY, KNOWN, TURN, address_of, enforce, token_of
from dixit_schemas.adapters import CREDENTIALS_HEADER


@web.middleware
async def slow_the_refused(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        response = await handler(request)
        if response.status >= 400 and request.config_dict[GATEWAY].rates.slows(address_of(request)):
            await asyncio.sleep(SLOWED_SECONDS)
        return response
    finally:
        connection_of(request).dealt_with(size_of(request))
        if "Upgrade" in request.headers:
            connection_of(request).cut_if_behind()


@web.middleware
async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
    gateway = request.config_dict[GATEWAY]
    enforce(sites.check(request))
    with ExitStack() as stack:
        if request.path.startswith("/static/"):
            enforce(gateway.rates.page_file(address_of(request)))
        else:
            if request.path.startswith("/api/") and CREDENTIALS_HEADER in request.headers:
                await recognise(request, request.headers[CREDENTIALS_HEADER])
                is_socket = "Upgrade" in request.headers
                stack.enter_context(request[KNOWN].holding(request.transport, is_socket))
            # A proxy that asks for a password of its own sends that along to the pages.
            token = token_of(request) if request.path.startswith("/api/") else None
            enforce(gateway.rates.request(address_of(request), token))
        stack.enter_context(connection_of(request).serving(address_of(request)))
        async with gateway.turns.turn(address_of(request)) as request[TURN]:
            preflight = sites.preflight(request)
            return await handler(request) if preflight is None else preflight


async def recognise(request: web.Request, credentials: str) -> None:
    """Wrong credentials count against the address, so that nobody can use up an adapter's rate."""
    gateway = request.config_dict[GATEWAY]
    if (known := gateway.credentials.recall(credentials)) is None:
        enforce(gateway.rates.request(address_of(request)))
        known = await gateway.credentials.check(credentials)
    request[KNOWN] = known

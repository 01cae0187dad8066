"""Pages on other origins are adapters too. There are no cookies, so they gain no one's rights."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler

from dixit_schemas.adapters import CREDENTIALS_HEADER

# Named one by one: a route that trusts its caller's address must never be opened by default.
_PUBLIC = re.compile(r"/api/(games|decks|tournaments|adapter|feed|[a-z.]+\.json)(/.*)?")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": f"Authorization, Content-Type, {CREDENTIALS_HEADER}",
    "Access-Control-Max-Age": "86400",
}


@web.middleware
async def preflight(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.method == "OPTIONS" and _PUBLIC.fullmatch(request.path):
        return web.Response(status=204, headers=_PREFLIGHT)
    return await handler(request)


async def allow(request: web.Request, response: web.StreamResponse) -> None:
    if _PUBLIC.fullmatch(request.path):
        response.headers["Access-Control-Allow-Origin"] = "*"
        response.headers["Access-Control-Expose-Headers"] = "Retry-After"

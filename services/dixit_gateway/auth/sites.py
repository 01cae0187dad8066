"""Which sites may use the host from a browser: its own, and those that the operator names.

A browser reaches what its visitor can, such as a host on loopback. So a page elsewhere could read
it by asking directly (`Origin` shows that), or by pointing a name of its own here (`Host` does).
"""

import re
from urllib.parse import urlsplit

from aiohttp import web

from dixit_gateway.context import GATEWAY
from dixit_gateway.settings import ANY_ORIGIN, Settings
from dixit_schemas.adapters import CREDENTIALS_HEADER
from dixit_schemas.replies import Reason, Refused

# Named one by one: a route that trusts its caller's address must never be opened by default.
_PUBLIC = re.compile(r"/api/(games|decks|uploads|tournaments|adapter|feed|[a-z.]+\.json)(/.*)?")
# Addresses, and names that nobody on the internet can own.
_LOCAL = re.compile(
    r"\[[0-9a-f:.]+\]|[0-9.]+|[\w-]*|[\w.-]+\.(localhost|local|internal|lan|home|home\.arpa)"
)
_PORT = re.compile(r"\.?(:\d{0,5})?$")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": f"Authorization, Content-Type, {CREDENTIALS_HEADER}",
    "Access-Control-Max-Age": "86400",
}
_OTHER_NAME = Refused(
    Reason.FORBIDDEN,
    "This host does not go by the name in that address. Use its IP address, "
    "or have the operator give the name with --public-url or --allow-origin.",
)
_OTHER_SITE = Refused(
    Reason.FORBIDDEN,
    "Pages of other sites may not use this host. The operator lets one in with --allow-origin.",
)


def check(request: web.Request) -> Refused | None:
    settings, host = request.config_dict[GATEWAY].settings, request.headers.get("Host", "").lower()
    # A load balancer asks under any name, and learns nothing.
    if not _goes_by(settings, name_asked_for(request)) and request.path != "/readyz":
        return _OTHER_NAME
    origin = request.headers.get("Origin")
    # Behind a proxy the scheme differs, and `Host` may too.
    own = origin in (None, settings.public_url, f"http://{host}", f"https://{host}")
    return None if own or _is_let_in(request) else _OTHER_SITE


def name_asked_for(request: web.Request) -> str:
    return _PORT.sub("", request.headers.get("Host", "").lower())


def preflight(request: web.Request) -> web.Response | None:
    asked = request.method == "OPTIONS" and _is_let_in(request)
    return web.Response(status=204, headers=_PREFLIGHT) if asked else None


async def allow(request: web.Request, response: web.StreamResponse) -> None:
    """No cookie reaches these routes, so a page that is let in gains no one's rights."""
    if request.config_dict[GATEWAY].settings.allowed_origins:
        response.headers.add("Vary", "Origin")
    if _is_let_in(request):
        anyone = ANY_ORIGIN in request.config_dict[GATEWAY].settings.allowed_origins
        origin = ANY_ORIGIN if anyone else request.headers["Origin"]
        response.headers["Access-Control-Allow-Origin"] = origin
        response.headers["Access-Control-Expose-Headers"] = "Retry-After"


def _is_let_in(request: web.Request) -> bool:
    allowed = request.config_dict[GATEWAY].settings.allowed_origins
    named = ANY_ORIGIN in allowed or request.headers.get("Origin") in allowed
    return named and _PUBLIC.fullmatch(request.path) is not None


def _goes_by(settings: Settings, name: str) -> bool:
    return (
        _LOCAL.fullmatch(name) is not None
        or name == settings.host.lower()
        or any(
            url == ANY_ORIGIN or name == urlsplit(url).hostname
            for url in (settings.public_url or "", *settings.allowed_origins)
        )
    )

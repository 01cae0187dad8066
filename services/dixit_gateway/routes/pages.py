"""The pages and their files, served from the installed package."""

from functools import cache
from pathlib import Path

from aiohttp import web

from dixit_gateway.addresses import is_loopback, shared_url
from dixit_gateway.auth.sites import name_asked_for
from dixit_gateway.context import GATEWAY
from dixit_gateway.routes.answers import answer, bytes_of
from dixit_gateway.routes.files import File
from dixit_gateway.routes.heavy import heavy, in_a_worker
from dixit_gateway.routes.qr_drawing import draw_qr_code
from dixit_schemas.ids import read_game_id
from dixit_schemas.replies import Reason, Refused

routes = web.RouteTableDef()

_WEB = (Path(__file__).parents[1] / "web").resolve()
_LONGEST_LINK = 800
_LONG_LINK = Refused(Reason.TOO_LONG, f"A link is at most {_LONGEST_LINK} bytes.")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
# Stated here because a system's own table may be wrong, and browsers then refuse a module.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".webmanifest": "application/manifest+json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}


def page(request: web.Request, name: str) -> web.Response:
    """`name` is a folder under web/, such as "inspector". `make pages` bundles it."""
    return _file(f"built/{name}.html").answer(request)


@cache
def _file(name: str) -> File:
    """An unknown name raises, and so is not cached."""
    path = _WEB / name
    if path.suffix not in _TYPES or not path.is_file():
        raise web.HTTPNotFound
    # A bundle's name changes with its content. All else is checked on each use.
    lasting = name.startswith("built/") and path.suffix != ".html"
    headers = {
        "Content-Type": _TYPES[path.suffix],
        "Content-Security-Policy": _POLICY,
        "Cache-Control": "public, max-age=31536000, immutable" if lasting else "no-cache",
    }
    return File(path.read_bytes(), headers)


@routes.get("/")
async def home(request: web.Request) -> web.Response:
    return page(request, "home")


@routes.get("/g/{game}{part:(?:/screen|/recap)?}{slash:/?}")
async def table(request: web.Request) -> web.Response:
    """A browser keeps a seat under the game's id, so each game has one spelling."""
    game = read_game_id(request.match_info["game"])
    if game and request.path != (path := f"/g/{game}{request.match_info['part']}"):
        raise web.HTTPFound(path)
    return page(request, "recap" if request.match_info["part"] == "/recap" else "table")


@routes.get("/{name:app.webmanifest|service-worker.js}")
async def installable(request: web.Request) -> web.Response:
    """A service worker rules only the addresses below its own."""
    return _file(request.match_info["name"]).answer(request)


@routes.get("/site")
async def site(request: web.Request) -> web.Response:
    """What links begin with, if not the page's own address. Only this machine needs a hint."""
    settings = request.config_dict[GATEWAY].settings
    name = name_asked_for(request)
    local = name == "0.0.0.0" or is_loopback(name.strip("[]"))
    return answer({"url": shared_url(settings) if local else settings.public_url})


@routes.post("/qr")
@heavy
async def qr_code(request: web.Request) -> web.Response:
    """The link comes in the body, since it may hold a token."""
    link = await bytes_of(request, _LONGEST_LINK, _LONG_LINK)
    return answer(await in_a_worker(request, draw_qr_code, link))


@routes.get(
    r"/static/{name:(?:[a-z0-9_-]{1,50}/){0,3}[a-z0-9_-]{1,50}[A-Z0-9]{0,8}\.[a-z0-9]{1,5}}"
)
async def static(request: web.Request) -> web.Response:
    return _file(request.match_info["name"]).answer(request)

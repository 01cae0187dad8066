"""The pages and their files, served from the installed package."""

from pathlib import Path

from aiohttp import web

from dixit_gateway.addresses import is_loopback, shared_url
from dixit_gateway.auth.sites import name_asked_for
from dixit_gateway.context import GATEWAY
from dixit_gateway.routes.answers import answer, bytes_of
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


def page(name: str) -> web.FileResponse:
    """A file under web/, such as "inspector/index.html", with the headers that every page needs."""
    path = _WEB / name
    headers = {
        "Content-Type": _TYPES[path.suffix],
        "Content-Security-Policy": _POLICY,
        # Revalidated on each use, so that an upgrade never mixes old scripts with new.
        "Cache-Control": "no-cache",
    }
    return web.FileResponse(path, headers=headers)


@routes.get("/")
async def home(request: web.Request) -> web.FileResponse:
    return page("home/index.html")


@routes.get("/g/{game}{part:(?:/screen|/recap)?}{slash:/?}")
async def table(request: web.Request) -> web.FileResponse:
    """A browser keeps a seat under the game's id, so each game has one spelling."""
    game = read_game_id(request.match_info["game"])
    if game and request.path != (path := f"/g/{game}{request.match_info['part']}"):
        raise web.HTTPFound(path)
    return page(
        "recap/index.html" if request.match_info["part"] == "/recap" else "table/index.html"
    )


@routes.get("/{name:app.webmanifest|service-worker.js}")
async def installable(request: web.Request) -> web.FileResponse:
    """A service worker rules only the addresses below its own."""
    return page(request.match_info["name"])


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


@routes.get(r"/static/{name:(?:[a-z0-9_-]{1,50}/){0,3}[a-z0-9_-]{1,50}\.[a-z0-9]{1,5}}")
async def static(request: web.Request) -> web.FileResponse:
    name = request.match_info["name"]
    if Path(name).suffix not in _TYPES:
        raise web.HTTPNotFound
    return page(name)

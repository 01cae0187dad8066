"""The pages and their files, served from the installed package."""

import re
from pathlib import Path

from aiohttp import web
from msgspec import json

from dixit_gateway.answers import answer

routes = web.RouteTableDef()

_WEB = Path(__file__).with_name("web").resolve()
_STRINGS = _WEB / "strings"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
# Stated here because a system's own table may be wrong, and browsers then refuse a module.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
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


@routes.get(r"/static/{name:(?:[a-z0-9_-]{1,50}/){0,3}[a-z0-9_-]{1,50}\.[a-z0-9]{1,5}}")
async def static(request: web.Request) -> web.FileResponse:
    name = request.match_info["name"]
    if Path(name).suffix not in _TYPES:
        raise web.HTTPNotFound
    return page(name)


@routes.get("/strings/{name:[a-z]{1,50}}")
async def strings(request: web.Request) -> web.Response:
    """A catalogue in the reader's first language that has one. English fills its gaps."""
    found = _STRINGS.glob(f"{request.match_info['name']}.*.json")
    files = {path.suffixes[0][1:].lower(): path for path in found}
    if "en" not in files:
        raise web.HTTPNotFound
    # Browsers list languages best first, so the weights add nothing.
    tags = re.findall(
        "(?:^|,) *(([a-z]+)[a-z0-9-]*)", request.headers.get("Accept-Language", "").lower()
    )
    language = next((tag for pair in tags for tag in pair if tag in files), "en")
    merged = json.decode(files["en"].read_bytes()) | json.decode(files[language].read_bytes())
    return answer({"language": language, "strings": merged})

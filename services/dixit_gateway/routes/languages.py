"""The reader's language, and the pages' catalogues in it."""

import re
from functools import cache
from pathlib import Path

from aiohttp import web
from msgspec import json

from dixit_gateway.routes.files import File
from dixit_schemas.languages import LANGUAGES, RIGHT_TO_LEFT, Language

routes = web.RouteTableDef()

STRINGS = Path(__file__).parents[1] / "web" / "strings"
_COOKIE = "dixit_language"
_ACCEPTED = re.compile(r"(?:^|,) *([a-z]+)[a-z0-9-]* *(?:; *q=([01](?:\.[0-9]*)?))?")


def language_of(request: web.Request) -> Language:
    """The one chosen on a page, or else the best that the browser accepts."""
    accepted = _ACCEPTED.findall(request.headers.get("Accept-Language", "").lower())
    ranked = sorted(accepted, key=lambda pair: -float(pair[1] or 1))
    wanted = [request.cookies.get(_COOKIE), *(tag for tag, q in ranked if float(q or 1))]
    return next((known for tag in wanted for known in LANGUAGES if known == tag), "en")


@routes.get("/strings/{name:[a-z]{1,50}}")
async def strings(request: web.Request) -> web.Response:
    return _catalogue(request.match_info["name"], language_of(request)).answer(request)


@cache
def _catalogue(name: str, language: Language) -> File:
    """English fills a translation's gaps. An unknown name raises, and so is not cached."""
    if not (english := _entries(name, "en")):
        raise web.HTTPNotFound
    direction = "rtl" if language in RIGHT_TO_LEFT else "ltr"
    entries = english | _entries(name, language)
    body = json.encode({"language": language, "direction": direction, "strings": entries})
    headers = {"Content-Type": "application/json", "Cache-Control": "no-cache"}
    return File(body, headers | {"Vary": "Accept-Language, Cookie"})


def _entries(name: str, language: str) -> dict[str, object]:
    path = STRINGS / f"{name}.{language}.json"
    written = json.decode(path.read_bytes()) if path.is_file() else {}
    return {key: entry for key, entry in written.items() if entry}

"""A second copy of a browser's seat, since Safari clears what scripts store after a week.

The cookie goes only to this route, which hands it back to the page. It authorises nothing itself.
"""

from typing import Annotated

from aiohttp import web
from msgspec import DecodeError, Meta, Struct, json

from dixit_gateway.context import GATEWAY
from dixit_gateway.routes.answers import answer
from dixit_schemas import limits

routes = web.RouteTableDef()

_PATH = "/g/{game:[0-9A-Za-z-]{1,40}}/seat"
_COOKIE = "dixit-seat"
_LONGEST_THAT_BROWSERS_KEEP = 400 * 24 * 3600


class _Seat(Struct):
    token: Annotated[str, Meta(pattern=r"^[!-~]+\Z", max_length=limits.LONGEST_TOKEN)]


@routes.get(_PATH)
async def recall(request: web.Request) -> web.Response:
    response = answer({"token": request.cookies.get(_COOKIE)})
    response.headers["Cache-Control"] = "no-store"
    return response


@routes.post(_PATH)
async def keep(request: web.Request) -> web.Response:
    try:
        seat = json.decode(await request.read(), type=_Seat)
    except (DecodeError, UnicodeDecodeError):
        raise web.HTTPBadRequest(text="Send the seat's token.") from None
    public_url = request.config_dict[GATEWAY].settings.public_url or ""
    response = answer({})
    response.set_cookie(
        _COOKIE,
        seat.token,
        path=request.path,
        max_age=_LONGEST_THAT_BROWSERS_KEEP,
        httponly=True,
        samesite="Strict",
        secure=request.headers.get("Origin", public_url).startswith("https:"),
    )
    return response

"""Reading request bodies, and turning answers and refusals into HTTP."""

import math
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import DecodeError, json

from dixit_client import RefusedError
from dixit_schemas.replies import TOO_LARGE, Reason, Refused, malformed

T = TypeVar("T")

# Any other refusal is about the state of the game: 409.
_STATUS: dict[str, int] = {
    **dict.fromkeys((Reason.MALFORMED, Reason.TOO_LONG, Reason.BLANK, Reason.BAD_NAME), 400),
    **dict.fromkeys((Reason.BAD_TOKEN, Reason.BAD_CREDENTIALS), 401),
    **dict.fromkeys((Reason.FORBIDDEN, Reason.NOT_OWNER, Reason.NOT_SEATED), 403),
    **dict.fromkeys((Reason.REMOVED, Reason.BAD_TICKET, Reason.KEY_NEEDED), 403),
    **dict.fromkeys((Reason.NOT_FOUND, Reason.NO_SUCH_GAME), 404),
    **dict.fromkeys((Reason.NO_SUCH_DECK, Reason.NO_SUCH_CARD), 404),
    Reason.TOO_LARGE: 413,
    Reason.RATE_LIMITED: 429,
    **dict.fromkeys((Reason.UNREADABLE, Reason.INTERNAL), 500),
    Reason.UNAVAILABLE: 503,
}


def answer(body: object, status: int = 200, cache: str = "no-store") -> web.Response:
    return web.Response(
        body=json.encode(body),
        status=status,
        content_type="application/json",
        headers={"Cache-Control": cache},
    )


def refusal(refused: Refused, status: int | None = None) -> web.Response:
    response = answer(refused, status or _STATUS.get(refused.code, 409))
    if refused.retry_after is not None:
        response.headers["Retry-After"] = str(math.ceil(refused.retry_after))
    return response


def parse(data: bytes | str, decoder: json.Decoder[T]) -> T:
    try:
        return decoder.decode(data)
    except (DecodeError, UnicodeError, RecursionError) as error:
        raise RefusedError(malformed(error)) from error


async def body_of(request: web.Request, decoder: json.Decoder[T]) -> T:
    if (request.content_length or 0) > request.client_max_size:
        raise RefusedError(TOO_LARGE)
    return parse(await request.read(), decoder)


def number_in(request: web.Request, name: str) -> int:
    text = request.query.get(name, "0")
    if not (text.isascii() and text.isdecimal() and len(text) < 19):
        raise RefusedError(Refused(Reason.MALFORMED, f"`{name}` must be a whole number from 0."))
    return int(text)


@web.middleware
async def typed_refusals(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except RefusedError as error:
        return refusal(error.refused)
    except web.HTTPRequestEntityTooLarge:
        return refusal(TOO_LARGE)
    except web.RequestPayloadError as error:
        return refusal(malformed(error))
    except web.HTTPClientError as error:
        if not request.path.startswith("/api/"):
            raise
        code = Reason.NOT_FOUND if error.status == 404 else Reason.MALFORMED
        return refusal(Refused(code, f"{error.reason}. See /api/openapi.json."), error.status)

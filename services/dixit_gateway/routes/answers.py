"""Reading request bodies, and turning answers and refusals into HTTP."""

import asyncio
import math
from collections.abc import AsyncIterator
from typing import TypeVar

from aiohttp import web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from msgspec import DecodeError, json

from dixit_client import RefusedError
from dixit_gateway.context import GATEWAY, address_of, enforce, token_of
from dixit_schemas import limits
from dixit_schemas.replies import TOO_LARGE, Reason, Refused, malformed, try_again

T = TypeVar("T")

BODY_SECONDS = 15
# A file gets a second more for each of these.
_SLOWEST_BYTES_A_SECOND = 100_000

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


async def chunks_of(request: web.Request, most: int, too_large: Refused) -> AsyncIterator[bytes]:
    if (request.content_length or 0) > most:
        raise RefusedError(too_large)
    size, give_up = 0, asyncio.get_running_loop().time() + BODY_SECONDS
    while not request.content.at_eof():
        try:
            async with asyncio.timeout_at(give_up + size // _SLOWEST_BYTES_A_SECOND):
                chunk = await request.content.readany()
        except TimeoutError:
            raise RefusedError(try_again("The request's body came too slowly.")) from None
        if (size := size + len(chunk)) > most:
            raise RefusedError(too_large)
        yield chunk


async def bytes_of(request: web.Request, most: int, too_large: Refused) -> bytes:
    data = bytearray()
    async for chunk in chunks_of(request, most, too_large):
        data += chunk
    return bytes(data)


async def body_of(request: web.Request, decoder: json.Decoder[T]) -> T:
    """A command or chat message, counted against the caller's rates."""
    body = parse(await bytes_of(request, limits.COMMAND_BYTES, TOO_LARGE), decoder)
    rates = request.config_dict[GATEWAY].rates
    enforce(rates.message(address_of(request), body, token_of(request)))
    return body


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
    except (web.RequestPayloadError, HttpProcessingError):
        return refusal(Refused(Reason.MALFORMED, "The request's body is not valid HTTP."))
    except web.HTTPClientError as error:
        if not request.path.startswith("/api/"):
            return web.Response(status=error.status, text=error.text)
        code = Reason.NOT_FOUND if error.status == 404 else Reason.MALFORMED
        response = refusal(Refused(code, f"{error.reason}. See /api/openapi.json."), error.status)
        if allowed := error.headers.get("Allow"):
            response.headers["Allow"] = allowed
        return response

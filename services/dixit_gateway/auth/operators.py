"""Telling the operator from other callers."""

from aiohttp import web

from dixit_bus.errors import Unavailable
from dixit_client import RefusedError
from dixit_gateway.context import GATEWAY, token_of
from dixit_operator import operator_token
from dixit_schemas.replies import Reason, Refused, try_again

_NEEDED = Refused(
    Reason.BAD_TOKEN, "This needs the operator's token, which `dixit-host token` prints."
)


async def is_operator(request: web.Request) -> bool:
    """Whether the request's bearer token is the operator's."""
    token = token_of(request)
    try:
        return bool(
            token and await operator_token.is_current(request.config_dict[GATEWAY].nc, token)
        )
    except Unavailable as error:
        raise RefusedError(try_again("The host cannot reach its storage.")) from error


async def require_operator(request: web.Request) -> None:
    if not await is_operator(request):
        raise RefusedError(_NEEDED)

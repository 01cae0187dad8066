"""For routes that read, draw or write a file, or make a plan."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler

from dixit_gateway.context import GATEWAY, address_of, enforce, step_aside

T = TypeVar("T")


def heavy(handler: Handler) -> Handler:
    """The route waits in its caller's line, and leaves the work itself to `in_a_worker`."""

    @wraps(handler)
    async def in_line(request: web.Request) -> web.StreamResponse:
        gateway, caller = request.config_dict[GATEWAY], address_of(request)
        enforce(gateway.rates.heavy(caller))
        step_aside(request)
        async with gateway.workers.line(caller, handler):
            return await handler(request)

    return in_line


async def in_a_worker(request: web.Request, job: Callable[..., T], *arguments: Any) -> T:
    return await request.config_dict[GATEWAY].workers.run(address_of(request), job, *arguments)

"""From a request to a socket, and closing them all at the end."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import NoReturn

from aiohttp import hdrs, web
from websockets.frames import CloseCode
from websockets.utils import accept_key

from dixit_gateway.auth.credentials import Known
from dixit_gateway.bounds.http_connection import connection_of
from dixit_gateway.context import GATEWAY, adapter_of, address_of
from dixit_gateway.sockets.bounded_socket import BoundedSocket

Talk = Callable[[BoundedSocket], Awaitable[None]]

SOCKETS = web.AppKey("sockets", dict[BoundedSocket, asyncio.Task[None]])
_ACCEPTED = (
    "HTTP/1.1 101 Switching Protocols\r\n"
    "Upgrade: websocket\r\nConnection: upgrade\r\nSec-WebSocket-Accept: {}\r\n\r\n"
)


def open_socket(request: web.Request, largest: int, talk: Talk, metered: bool = False) -> NoReturn:
    """The request ends here. A refusal that `talk` raises is sent, and closes the socket."""
    if not web.WebSocketResponse().can_prepare(request):
        raise web.HTTPBadRequest(reason="This address takes only a WebSocket")
    http, rates = connection_of(request), request.config_dict[GATEWAY].rates
    socket = BoundedSocket(http.connections, address_of(request), rates, largest, metered)
    http.hand_over(socket)
    if wire := socket.transport:
        wire.write(_ACCEPTED.format(accept_key(request.headers[hdrs.SEC_WEBSOCKET_KEY])).encode())
        sockets = request.config_dict[SOCKETS]
        sockets[socket] = asyncio.create_task(_serve(socket, talk, adapter_of(request), sockets))
    raise asyncio.CancelledError


async def _serve(
    socket: BoundedSocket,
    talk: Talk,
    known: Known | None,
    sockets: dict[BoundedSocket, asyncio.Task[None]],
) -> None:
    async def held() -> None:
        with known.holding(socket.transport, is_socket=True) if known else nullcontext():
            await talk(socket)

    try:
        await socket.closing_on_failure(held)
    finally:
        socket.close()
        await socket.tasks.aclose()
        del sockets[socket]


async def close_all(app: web.Application) -> None:
    for socket in app[SOCKETS]:
        socket.close(CloseCode.GOING_AWAY)
    if talks := list(app[SOCKETS].values()):
        _, unfinished = await asyncio.wait(talks, timeout=1)
        for talk in unfinished:
            talk.cancel()

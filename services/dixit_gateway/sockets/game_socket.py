"""A game's WebSocket: one person's commands and chat, and their answers."""

import asyncio
import time
from contextlib import aclosing, suppress

from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import DecodeError, Struct, json

from dixit_bus.runtime.tasks import Tasks
from dixit_client import RefusedError, game_id
from dixit_gateway.context import GATEWAY, adapter_of, address_of, client_of
from dixit_gateway.routes.answers import parse
from dixit_gateway.sockets.viewer import Viewer
from dixit_schemas import limits, subjects
from dixit_schemas.replies import TOO_LARGE, Accepted, Reason, Refused
from dixit_schemas.socket import Hello, Ping, Pong, Reply, Said, Say, Send

routes = web.RouteTableDef()
SOCKETS = web.AppKey("sockets", set[web.WebSocketResponse])

_HELLO = json.Decoder(Hello)
_MESSAGE = json.Decoder(Send | Say | Ping)
_HEARTBEAT_SECONDS = 25
_HELLO_SECONDS = 20


@routes.get("/api/games/{game}/socket")
async def socket(request: web.Request) -> web.WebSocketResponse:
    ws = web.WebSocketResponse(
        heartbeat=_HEARTBEAT_SECONDS, compress=False, max_msg_size=4 * limits.COMMAND_BYTES
    )
    await ws.prepare(request)
    request.config_dict[SOCKETS].add(ws)
    try:
        with suppress(ConnectionError, TimeoutError):
            await _Connection(request, ws).serve()
    finally:
        request.config_dict[SOCKETS].discard(ws)
        await ws.close()
    return ws


async def close_all(app: web.Application) -> None:
    closing = (ws.close(code=WSCloseCode.GOING_AWAY, drain=False) for ws in list(app[SOCKETS]))
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*closing), 1)


class _Connection:
    def __init__(self, request: web.Request, ws: web.WebSocketResponse) -> None:
        self._request = request
        self._ws = ws
        self._game = request.match_info["game"]
        self._client = client_of(request)
        self._rates = request.config_dict[GATEWAY].rates
        self._address = address_of(request)
        self._token: str | None = None

    async def serve(self) -> None:
        first = await self._ws.receive(_HELLO_SECONDS)
        if first.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            return
        try:
            hello = parse(first.data, _HELLO)
        except RefusedError as error:
            await self._send(error.refused)
            return
        self._token = hello.token
        async with aclosing(Tasks()) as updates:
            updates.start(self._push_updates(hello))
            async for message in self._ws:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    await self._send(await self._answer(message.data))

    async def _push_updates(self, hello: Hello) -> None:
        known, rooms = adapter_of(self._request), self._request.config_dict[GATEWAY].rooms
        adapter = known.registration.name if known else subjects.WEB
        with suppress(ConnectionError):
            try:
                game = game_id(self._game)
                viewer = Viewer(self._ws, self._request.transport, adapter, hello)
                async with rooms.entered(game, viewer):
                    await viewer.keep_up(self._client, game)
            except RefusedError as error:
                await self._send(error.refused)
            finally:
                await self._ws.close()

    async def _answer(self, data: bytes | str) -> Reply | Pong:
        id = None
        try:
            if len(data) > limits.COMMAND_BYTES:
                raise RefusedError(TOO_LARGE)
            message = parse(data, _MESSAGE)
            if isinstance(message, Ping):
                return Pong(time.time())
            id = message.command.id if isinstance(message, Send) else message.id
            self._rates.request(self._address, self._token)
            return Reply(id, await self._carry_out(message))
        except RefusedError as error:
            return Reply(id or _id_in(data), error.refused)

    async def _carry_out(self, message: Send | Say) -> Accepted | Said | Refused:
        if isinstance(message, Say):
            self._rates.chat(self._address, self._token)
            name, id = message.name, message.id
            await self._client.say(self._game, message.text, self._token, name=name, id=id)
            return Said()
        if self._token is None:
            return Refused(Reason.BAD_TOKEN, "To send commands, give a token in `Hello`.")
        self._rates.command(self._address, message.command)
        return await self._client.send(self._game, message.command, self._token)

    async def _send(self, message: object) -> None:
        await self._ws.send_frame(json.encode(message), WSMsgType.TEXT)


class _Envelope(Struct):
    id: str | None = None
    command: "_Envelope | None" = None


def _id_in(data: bytes | str) -> str | None:
    """A caller that awaits replies by id must also get the refusal of its own typing error."""
    try:
        envelope = json.decode(data, type=_Envelope)
    except (DecodeError, UnicodeError, RecursionError):
        return None
    return (envelope.command or envelope).id

"""A game's WebSocket: one person's commands and chat, and their answers."""

import time
from functools import partial
from typing import NoReturn

from aiohttp import web
from msgspec import DecodeError, Struct, json

from dixit_client import RefusedError, game_id
from dixit_gateway.context import GATEWAY, adapter_of, address_of, client_of, enforce
from dixit_gateway.routes.answers import parse
from dixit_gateway.sending import send_command
from dixit_gateway.sockets.bounded_socket import BoundedSocket
from dixit_gateway.sockets.opening import open_socket
from dixit_gateway.sockets.viewer import Viewer
from dixit_schemas import limits, subjects
from dixit_schemas.replies import TOO_LARGE, Accepted, Reason, Refused
from dixit_schemas.socket import Hello, Ping, Pong, Reply, Said, Say, Send

routes = web.RouteTableDef()

_HELLO = json.Decoder(Hello)
_MESSAGE = json.Decoder(Send | Say | Ping)


@routes.get("/api/games/{game}/socket")
async def socket(request: web.Request) -> NoReturn:
    open_socket(request, 4 * limits.COMMAND_BYTES, _Visit(request).talk, metered=True)


class _Visit:
    """It keeps nothing of the request, which is large."""

    def __init__(self, request: web.Request) -> None:
        known = adapter_of(request)
        self._adapter = known.registration.name if known else subjects.WEB
        self._game = request.match_info["game"]
        self._client = client_of(request)
        self._gateway = request.config_dict[GATEWAY]
        self._address = address_of(request)
        self._token: str | None = None

    async def talk(self, socket: BoundedSocket) -> None:
        if (first := await socket.first()) is None:
            return
        hello, game = parse(first, _HELLO), game_id(self._game)
        self._token = hello.token
        turn = partial(self._gateway.turns.turn, self._address)
        viewer = Viewer(socket, self._client, game, self._adapter, hello, turn)
        try:
            await self._gateway.rooms.enter(game, viewer)
            viewer.doubt()
            while (data := await socket.next()) is not None:
                await socket.answer(self._answer(data))
        finally:
            viewer.leave()
            await self._gateway.rooms.leave(game, viewer)

    async def _answer(self, data: bytes) -> Reply | Pong:
        id = None
        try:
            if len(data) > limits.COMMAND_BYTES:
                raise RefusedError(TOO_LARGE)
            message = parse(data, _MESSAGE)
            if isinstance(message, Ping):
                return Pong(time.time())
            id = message.command.id if isinstance(message, Send) else message.id
            rates, asked = self._gateway.rates, getattr(message, "command", message)
            enforce(rates.request(self._address, self._token))
            enforce(rates.message(self._address, asked, self._token))
            async with self._gateway.turns.turn(self._address):
                return Reply(id, await self._carry_out(message))
        except RefusedError as error:
            return Reply(id or _id_in(data), error.refused)

    async def _carry_out(self, message: Send | Say) -> Accepted | Said | Refused:
        if isinstance(message, Say):
            name, id = message.name, message.id
            await self._client.say(self._game, message.text, self._token, name=name, id=id)
            return Said()
        if self._token is None:
            return Refused(Reason.BAD_TOKEN, "To send commands, give a token in `Hello`.")
        return await send_command(self._client, self._game, message.command, self._token)


class _Envelope(Struct):
    id: str | None = None
    command: "_Envelope | None" = None


def _id_in(data: bytes) -> str | None:
    """A caller that awaits replies by id must also get the refusal of its own typing error."""
    try:
        envelope = json.decode(data, type=_Envelope)
    except (DecodeError, UnicodeError, RecursionError):
        return None
    return (envelope.command or envelope).id

"""A game's WebSocket: one person's commands and chat, and their answers."""

import time
from functools import partial

from aiohttp import web
from msgspec import DecodeError, Struct, json

from dixit_client import RefusedError, game_id
from dixit_gateway.context import GATEWAY, adapter_of, address_of, client_of, enforce
from dixit_gateway.routes.answers import parse
from dixit_gateway.sockets.bounded_socket import BoundedSocket, serve
from dixit_gateway.sockets.viewer import Viewer
from dixit_schemas import limits, subjects
from dixit_schemas.replies import TOO_LARGE, Accepted, Reason, Refused
from dixit_schemas.socket import Hello, Ping, Pong, Reply, Said, Say, Send

routes = web.RouteTableDef()

_HELLO = json.Decoder(Hello)
_MESSAGE = json.Decoder(Send | Say | Ping)


@routes.get("/api/games/{game}/socket")
async def socket(request: web.Request) -> web.WebSocketResponse:
    return await serve(request, 4 * limits.COMMAND_BYTES, lambda opened: _Visit(opened).talk())


class _Visit:
    def __init__(self, socket: BoundedSocket) -> None:
        self._socket = socket
        self._request = request = socket.request
        self._game = request.match_info["game"]
        self._client = client_of(request)
        self._gateway = request.config_dict[GATEWAY]
        self._address = address_of(request)
        self._token: str | None = None

    async def talk(self) -> None:
        self._socket.meter()
        if (first := await self._socket.first()) is None:
            return
        hello = parse(first, _HELLO)
        self._token = hello.token
        async with self._socket.pushing(partial(self._push_updates, hello)):
            while (data := await self._socket.next()) is not None:
                await self._socket.send(await self._answer(data))

    async def _push_updates(self, hello: Hello) -> None:
        known, turn = adapter_of(self._request), partial(self._gateway.turns.turn, self._address)
        adapter = known.registration.name if known else subjects.WEB
        game, viewer = game_id(self._game), Viewer(self._socket, adapter, hello, turn)
        async with self._gateway.rooms.entered(game, viewer):
            await viewer.keep_up(self._client, game)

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
        return await self._client.send(self._game, message.command, self._token)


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

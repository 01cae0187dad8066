"""The HTTP interface to games."""

from aiohttp import web
from msgspec import json

from dixit_gateway.context import client_of, token_of
from dixit_gateway.routes.answers import answer, body_of, number_in, refusal
from dixit_gateway.sending import send_command
from dixit_schemas.chat import ChatMessage, ChatPage
from dixit_schemas.commands import CreateGame, GameCommand
from dixit_schemas.replies import try_again
from dixit_schemas.requests import SayRequest

routes = web.RouteTableDef()

_CREATE = json.Decoder(CreateGame)
_COMMAND = json.Decoder(GameCommand)
_SAY = json.Decoder(SayRequest)
_CHAT_A_PAGE = 200


@routes.get("/readyz")
async def ready(request: web.Request) -> web.Response:
    if await client_of(request).ready():
        return answer({"ready": True})
    return refusal(try_again("Not every service is running."))


@routes.post("/api/games")
async def create(request: web.Request) -> web.Response:
    command = await body_of(request, _CREATE)
    return answer(await client_of(request).create(command, token_of(request)))


@routes.post("/api/games/{game}/commands")
async def send(request: web.Request) -> web.Response:
    command = await body_of(request, _COMMAND)
    game = request.match_info["game"]
    return answer(await send_command(client_of(request), game, command, token_of(request)))


@routes.get("/api/games/{game}")
async def view(request: web.Request) -> web.Response:
    return answer(await client_of(request).view(request.match_info["game"], token_of(request)))


@routes.get("/api/games/{game}/events")
async def events(request: web.Request) -> web.Response:
    after = number_in(request, "after")
    return answer(await client_of(request).page(request.match_info["game"], after))


@routes.get("/api/games/{game}/chat")
async def chat(request: web.Request) -> web.Response:
    after = number_in(request, "after")
    game, messages = request.match_info["game"], list[ChatMessage]()
    while len(messages) < _CHAT_A_PAGE and (
        more := await client_of(request).chat_page(game, after)
    ):
        messages += more
        after = more[-1].number
    return answer(ChatPage(tuple(messages)))


@routes.post("/api/games/{game}/chat")
async def say(request: web.Request) -> web.Response:
    said, token = await body_of(request, _SAY), token_of(request)
    game = request.match_info["game"]
    return answer(await client_of(request).say(game, said.text, token, name=said.name, id=said.id))

"""What only an adapter with credentials gets: its list of games, and one feed of them all."""

import time
from contextlib import aclosing
from functools import partial
from typing import NoReturn

from aiohttp import web
from msgspec import ValidationError, convert, json

from dixit_client import Bookmark, Client, RefusedError
from dixit_gateway.admission import recognise
from dixit_gateway.auth.credentials import Known
from dixit_gateway.context import GATEWAY, adapter_of, address_of, enforce
from dixit_gateway.routes.answers import answer, parse
from dixit_gateway.sockets.bounded_socket import BoundedSocket
from dixit_gateway.sockets.opening import open_socket
from dixit_schemas.adapters import (
    CREDENTIALS_HEADER,
    FOLLOW_BYTES,
    NO_GRANT,
    Adapter,
    Follow,
    Present,
)
from dixit_schemas.replies import Reason, Refused, malformed
from dixit_schemas.requests import GamesRequest
from dixit_schemas.socket import Ping, Pong
from dixit_schemas.subjects import WEB

routes = web.RouteTableDef()

_FOLLOW = json.Decoder(Follow)
_PING = json.Decoder(Ping)
_NEEDED = Refused(
    Reason.BAD_CREDENTIALS,
    f"This needs an adapter's credentials: send `{CREDENTIALS_HEADER}: NAME:SECRET`.",
)


@routes.get("/api/adapter")
async def adapter(request: web.Request) -> web.Response:
    found = adapter_of(request)
    if found is None:
        return answer(Adapter(WEB, all_games=False))
    return answer(Adapter(found.registration.name, found.registration.all_games))


@routes.post("/api/adapter/present")
async def present(request: web.Request) -> web.Response:
    known = _needed(adapter_of(request))
    known.speaks_for_itself = bool(known.sockets)
    await request.config_dict[GATEWAY].credentials.say_present(known.registration.name)
    return answer(Present())


@routes.get("/api/games")
async def games(request: web.Request) -> web.Response:
    query = {name: request.query.get(name) for name in GamesRequest.__struct_fields__}
    try:
        asked = convert(query, GamesRequest)
        all_games = convert(request.query.get("all_games", False), bool, strict=False)
    except ValidationError as error:
        raise RefusedError(malformed(error)) from error
    client = _lister(request, _needed(adapter_of(request)), all_games)
    return answer(await client.games_page(asked.ended_since, asked.cursor))


@routes.get("/api/feed")
async def feed(request: web.Request) -> NoReturn:
    # Before it is known who calls, the first message can already be large.
    enforce(request.config_dict[GATEWAY].rates.feed(address_of(request)))
    open_socket(request, FOLLOW_BYTES, partial(_follow, request))


async def _follow(request: web.Request, socket: BoundedSocket) -> None:
    if (first := await socket.first()) is None:
        return
    follow = parse(first, _FOLLOW)
    if follow.credentials:
        await recognise(request, follow.credentials)
    known = _needed(adapter_of(request))
    client = _lister(request, known, follow.all_games)

    async def push() -> None:
        bookmark = Bookmark(follow.seen, follow.since, follow.stamps)
        async with aclosing(client.marked_feed(bookmark)) as stream:
            async for news in stream:
                await socket.send(news)

    with known.holding(socket.transport, is_socket=True):
        socket.start(push)
        while (data := await socket.next()) is not None:
            parse(data, _PING)
            await socket.send(Pong(time.time()))


def _needed(known: Known | None) -> Known:
    if known is None:
        raise RefusedError(_NEEDED)
    return known


def _lister(request: web.Request, known: Known, all_games: bool) -> Client:
    """The gateway's own connection may read everything, so the grant is enforced here."""
    if all_games and not known.registration.all_games:
        raise RefusedError(NO_GRANT)
    nc = request.config_dict[GATEWAY].nc
    return Client.on(nc, known.registration.name, all_games=all_games, patience=0, awaited=False)

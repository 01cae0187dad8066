"""What only an adapter with credentials gets: its list of games, and one feed of them all."""

import asyncio
import time
from contextlib import aclosing, suppress

from aiohttp import WSMsgType, web
from msgspec import ValidationError, convert, json

from dixit_client import Bookmark, Client, RefusedError
from dixit_gateway.auth.credentials import Known
from dixit_gateway.context import GATEWAY, adapter_of, address_of
from dixit_gateway.routes.answers import answer, parse
from dixit_gateway.sockets.game_socket import SOCKETS
from dixit_schemas.adapters import (
    CREDENTIALS_HEADER,
    FOLLOW_BYTES,
    NO_GRANT,
    Adapter,
    Follow,
)
from dixit_schemas.replies import Reason, Refused, malformed
from dixit_schemas.requests import GamesRequest
from dixit_schemas.socket import Ping, Pong
from dixit_schemas.subjects import WEB

routes = web.RouteTableDef()

_FOLLOW = json.Decoder(Follow)
_PING = json.Decoder(Ping)
_HEARTBEAT_SECONDS = 25
_FOLLOW_SECONDS = 20
_DATA = (WSMsgType.TEXT, WSMsgType.BINARY)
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
async def feed(request: web.Request) -> web.WebSocketResponse:
    ws = web.WebSocketResponse(
        heartbeat=_HEARTBEAT_SECONDS, compress=False, max_msg_size=FOLLOW_BYTES
    )
    await ws.prepare(request)
    request.config_dict[SOCKETS].add(ws)
    try:
        with suppress(ConnectionError, TimeoutError):
            try:
                await _serve(request, ws)
            except RefusedError as error:
                await _send(ws, error.refused)
    finally:
        request.config_dict[SOCKETS].discard(ws)
        await ws.close()
    return ws


async def _serve(request: web.Request, ws: web.WebSocketResponse) -> None:
    first = await ws.receive(_FOLLOW_SECONDS)
    if first.type not in _DATA:
        return
    follow, gateway = parse(first.data, _FOLLOW), request.config_dict[GATEWAY]
    given = follow.credentials
    known = _needed(await gateway.credentials.check(given) if given else adapter_of(request))
    client = _lister(request, known, follow.all_games)
    gateway.rates.feed(known.registration.name)
    with known.holding(request.transport):
        bookmark = Bookmark(follow.seen, follow.since, follow.stamps)
        pushing = asyncio.create_task(_push(ws, client, bookmark))
        try:
            async for message in ws:
                if message.type in _DATA:
                    gateway.rates.request(address_of(request), None)
                    parse(message.data, _PING)
                    await _send(ws, Pong(time.time()))
        finally:
            pushing.cancel()


async def _push(ws: web.WebSocketResponse, client: Client, bookmark: Bookmark) -> None:
    with suppress(ConnectionError):
        try:
            async with aclosing(client.marked_feed(bookmark)) as stream:
                async for news in stream:
                    await _send(ws, news)
        except RefusedError as error:
            await _send(ws, error.refused)
        finally:
            await ws.close()


def _needed(known: Known | None) -> Known:
    if known is None:
        raise RefusedError(_NEEDED)
    return known


def _lister(request: web.Request, known: Known, all_games: bool) -> Client:
    """The gateway's own connection may read everything, so the grant is enforced here."""
    if all_games and not known.registration.all_games:
        raise RefusedError(NO_GRANT)
    nc = request.config_dict[GATEWAY].nc
    return Client.on(nc, known.registration.name, all_games=all_games, patience=0)


async def _send(ws: web.WebSocketResponse, message: object) -> None:
    await ws.send_frame(json.encode(message), WSMsgType.TEXT)

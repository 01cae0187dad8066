"""The inspector, and finished games' public records. Both read the log, and need no service."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.store.index import Index
from dixit_client import RefusedError
from dixit_gateway.auth.operators import is_operator, require_operator
from dixit_gateway.context import GATEWAY, address_of
from dixit_gateway.routes.answers import answer, number_in
from dixit_gateway.routes.pages import page
from dixit_operator.inspect import game_file, history, search
from dixit_operator.inspect import inspector as inspection
from dixit_schemas.ids import read_game_id
from dixit_schemas.replies import NO_SUCH_GAME, Refused, try_again

routes = web.RouteTableDef()

_GAMES_LISTED = 100


@routes.get("/api/games/{game}/record")
async def record(request: web.Request) -> web.Response:
    game = await _game(request)
    with _reading():
        # A very long game must not hold up the other tables' sockets.
        written = await asyncio.to_thread(game_file.record, game)
    if isinstance(written, Refused):
        raise RefusedError(written)
    headers = {
        "Content-Disposition": f'attachment; filename="dixit-{game.game}.jsonl"',
        "Cache-Control": "no-store",
    }
    return web.Response(body=written, content_type="application/jsonl", headers=headers)


@routes.get("/inspect")
@routes.get("/inspect/{game}")
async def inspector(request: web.Request) -> web.FileResponse:
    return page("inspector/index.html")


# What follows is for that page alone, and no part of the HTTP interface.


@routes.get("/inspect/data/games")
async def games(request: web.Request) -> web.Response:
    _spend(request)
    await require_operator(request)
    states = frozenset(filter(None, request.query.getall("state", ())))
    wanted = search.Wanted(states=states, player=request.query.get("player"))
    with _reading():
        index = Index(request.config_dict[GATEWAY].nc)
        return answer(await search.find(index, wanted, _GAMES_LISTED))


@routes.get("/inspect/data/games/{game}")
async def frames(request: web.Request) -> web.Response:
    _spend(request)
    after, operator = number_in(request, "after"), await is_operator(request)
    game = await _game(request)
    response = answer(await asyncio.to_thread(inspection.inspect, game, after, operator))
    response.enable_compression()
    return response


def _spend(request: web.Request) -> None:
    request.config_dict[GATEWAY].rates.request(address_of(request), None)


async def _game(request: web.Request) -> history.History:
    id = read_game_id(request.match_info["game"])
    with _reading():
        found = await history.load(request.config_dict[GATEWAY].nc, id) if id else None
    if found is None:
        raise RefusedError(NO_SUCH_GAME)
    return found


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        raise RefusedError(try_again("The host cannot reach its storage.")) from error
    except Unreadable as error:
        raise RefusedError(error.refusal) from error

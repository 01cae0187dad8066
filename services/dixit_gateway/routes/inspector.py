"""The inspector, and finished games' public records. Both read the log, and need no service."""

from collections.abc import Iterator
from contextlib import contextmanager

from aiohttp import web

from dixit_bus.errors import Unavailable, Unreadable
from dixit_client import RefusedError
from dixit_gateway.auth.operators import is_operator
from dixit_gateway.context import GATEWAY
from dixit_gateway.routes import game_reading
from dixit_gateway.routes.answers import number_in
from dixit_gateway.routes.heavy import heavy, in_a_worker
from dixit_gateway.routes.pages import page
from dixit_operator.inspect import history
from dixit_schemas.ids import GameId, read_game_id
from dixit_schemas.replies import NO_SUCH_GAME, Refused, try_again

routes = web.RouteTableDef()

_COMPRESSED_IN_PLACE = 16 * 1024


@routes.get("/api/games/{game}/record")
@heavy
async def record(request: web.Request) -> web.Response:
    game, messages = await _game(request)
    with _reading():
        written = await in_a_worker(request, game_reading.record, game, messages)
    if isinstance(written, Refused):
        raise RefusedError(written)
    headers = {
        "Content-Disposition": f'attachment; filename="dixit-{game}.jsonl"',
        "Cache-Control": "no-store",
    }
    return web.Response(body=written, content_type="application/jsonl", headers=headers)


@routes.get("/inspect")
@routes.get("/inspect/{game}")
async def inspector(request: web.Request) -> web.Response:
    return page(request, "inspector")


# What follows is for that page alone, and no part of the HTTP interface.


@routes.get("/inspect/data/games/{game}")
@heavy
async def frames(request: web.Request) -> web.Response:
    after, operator = number_in(request, "after"), await is_operator(request)
    game, messages = await _game(request)
    body = await in_a_worker(request, game_reading.frames, game, messages, after, operator)
    response = web.Response(
        body=body,
        content_type="application/json",
        headers={"Cache-Control": "no-store"},
        zlib_executor_size=_COMPRESSED_IN_PLACE,
    )
    response.enable_compression()
    return response


async def _game(request: web.Request) -> tuple[GameId, game_reading.Messages]:
    id = read_game_id(request.match_info["game"])
    with _reading():
        found = await history.stored(request.config_dict[GATEWAY].nc, id) if id else None
    if not (id and found):
        raise RefusedError(NO_SUCH_GAME)
    return id, found


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        raise RefusedError(try_again("The host cannot reach its storage.")) from error
    except Unreadable as error:
        raise RefusedError(error.refusal) from error

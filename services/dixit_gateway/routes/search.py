"""The inspector's search and statistics. They are for that page alone, and for the operator."""

from pathlib import Path

import structlog
from aiohttp import web

from dixit_bus.jetstream.server import Server
from dixit_client import RefusedError
from dixit_gateway.auth.operators import require_operator
from dixit_gateway.bounds.worker import call_by_name
from dixit_gateway.routes.heavy import heavy, in_a_worker
from dixit_schemas.replies import Reason, Refused

routes = web.RouteTableDef()

# The server that workers connect to, and the search's folder.
PLACE = web.AppKey("search", tuple[Server, Path])

# By name, so that the gateway itself never loads SQLite.
_JOB = "dixit_gateway.routes.search_reading:read"
_log = structlog.get_logger()


@routes.get("/inspect/data/{what:games|stats}")
@heavy
async def search(request: web.Request) -> web.Response:
    await require_operator(request)
    asked = *request.config_dict[PLACE], request.match_info["what"], dict(request.query)
    found = await in_a_worker(request, call_by_name, _JOB, *asked)
    if isinstance(found, Refused):
        if found.code == Reason.INTERNAL:
            _log.error("the search failed", error=found.message)
        raise RefusedError(found)
    headers = {"Cache-Control": "no-store"}
    return web.Response(body=found, content_type="application/json", headers=headers)

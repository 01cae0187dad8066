"""What the host's bots can do."""

import nats.errors
from aiohttp import web
from msgspec import json

from dixit_bus.jetstream import requests
from dixit_client import RefusedError
from dixit_gateway.context import GATEWAY
from dixit_gateway.routes.answers import answer
from dixit_schemas import subjects
from dixit_schemas.listing import Health
from dixit_schemas.replies import try_again

routes = web.RouteTableDef()

_ANSWER_SECONDS = 2


@routes.get("/api/bots")
async def abilities(request: web.Request) -> web.Response:
    nc, subject = request.config_dict[GATEWAY].nc, subjects.health(subjects.OPERATOR, subjects.BOTS)
    try:
        reply = await requests.request(nc, subject, b"", _ANSWER_SECONDS)
    except nats.errors.Error as error:
        raise RefusedError(try_again("Not every service is running.")) from error
    return answer({"see_pictures": bool(json.decode(reply, type=Health).sees_pictures)})

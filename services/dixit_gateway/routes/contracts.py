"""Serving the contract. It is made from the running code, so it cannot differ from it."""

from functools import cache

from aiohttp import web
from msgspec import json

from dixit_gateway.specs import asyncapi, messages, openapi

routes = web.RouteTableDef()

DOCUMENTS = {
    "openapi.json": openapi.document,
    "asyncapi.json": asyncapi.document,
    "messages.schema.json": messages.document,
}


@cache
def _encoded(name: str) -> bytes:
    return json.format(json.encode(DOCUMENTS[name]())) + b"\n"


@routes.get("/api/openapi.json")
@routes.get("/api/asyncapi.json")
@routes.get("/api/messages.schema.json")
async def contract(request: web.Request) -> web.Response:
    headers = {"Cache-Control": "no-cache"}
    body = _encoded(request.path.removeprefix("/api/"))
    return web.Response(body=body, content_type="application/json", headers=headers)

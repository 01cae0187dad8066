"""The HTTP routes, as OpenAPI 3.1."""

import re
from collections.abc import Callable
from typing import Any

from dixit_gateway.routes.answers import refusal
from dixit_gateway.specs import published
from dixit_gateway.specs.route import Route
from dixit_gateway.specs.routes import PATH_PARAMETERS, ROUTES
from dixit_gateway.specs.shapes import Json, Shapes
from dixit_schemas.adapters import CREDENTIALS_HEADER
from dixit_schemas.replies import Refused
from dixit_schemas.requests import SayRequest

_SCHEMES = {
    "token": {
        "type": "http",
        "scheme": "bearer",
        "description": "A secret that the client makes up for one person.",
    },
    "adapter": {
        "type": "apiKey",
        "in": "header",
        "name": CREDENTIALS_HEADER,
        "description": "`NAME:SECRET`, from `dixit-host adapter add NAME`.",
    },
}
_SECURITY: dict[str, list[Json]] = {
    "anyone": [{}, {"adapter": []}],
    "token": [{"token": []}, {"token": [], "adapter": []}, {"adapter": []}, {}],
    "organiser": [{"token": []}, {"token": [], "adapter": []}],
    "adapter": [{"adapter": []}],
}
_REFUSED = {"$ref": "#/components/responses/Refused"}


def document() -> Json:
    # Over HTTP the token travels in a header.
    shapes = published.shapes("#/components/schemas/", hidden={(SayRequest, "token")})
    paths: dict[str, Json] = {}
    for route in ROUTES:
        method, path = route.method_and_path.split()
        paths.setdefault(path, {})[method.lower()] = _operation(shapes, route, path)
    retry = {"description": "Seconds until the same request may succeed."}
    refused = {
        "description": "Refused. Act on `code`, and show `message`.",
        "headers": {"Retry-After": retry | {"schema": {"type": "integer"}}},
        "content": _content(shapes.sent, Refused),
    }
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Dixit host: HTTP",
            "version": published.VERSION,
            "description": "A walk-through is in docs/http.md, and the WebSockets are in "
            "/api/asyncapi.json. Readers must ignore fields and events that they do not know.",
        },
        "paths": paths,
        "x-refusal-statuses": {code: refusal(Refused(code, "")).status for code in published.CODES},
        "components": {
            "securitySchemes": _SCHEMES,
            "responses": {"Refused": refused},
            "schemas": shapes.definitions,
        },
    }


def _operation(shapes: Shapes, route: Route, path: str) -> Json:
    parameters = [
        _parameter(name, "path", PATH_PARAMETERS[name], True, shapes.taken(str))
        for name in re.findall("{(.*?)}", path)
    ] + [
        _parameter(query.name, "query", query.description, query.required, shapes.taken(query.kind))
        for query in route.query
    ]
    operation: Json = {"operationId": route.name, "summary": route.summary}
    operation["security"] = _SECURITY[route.caller]
    if parameters:
        operation["parameters"] = parameters
    if route.body:
        operation["requestBody"] = {"required": True, "content": _content(shapes.taken, route.body)}
    answer = {"description": "Done.", "content": _content(shapes.sent, route.answer)}
    return operation | {"responses": {"200": answer, "4XX": _REFUSED, "5XX": _REFUSED}}


def _parameter(name: str, place: str, description: str, required: bool, schema: Json) -> Json:
    described = {"name": name, "in": place, "description": description}
    return described | {"required": required, "schema": schema}


def _content(shape_of: Callable[[Any], Json], kind: Any) -> Json:
    if isinstance(kind, tuple):
        return {media_type: {} for media_type in kind}
    return {"application/json": {"schema": shape_of(kind)}}

"""What a set of documents promises, each promise under a name that later releases keep."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from dixit_gateway.specs.shapes import Json
from infra.contract import stored


@dataclass(frozen=True)
class Message:
    """A schema in `document`. The host either writes it (`sent`) or reads it."""

    document: Json
    schema: Json
    sent: bool


@dataclass(frozen=True)
class Fact:
    """Something that must stay exactly as it is."""

    value: object = True


_FILE = {"schema": {"type": "string"}}

Promises = Iterator[tuple[str, Message | Fact]]


def promises(documents: dict[str, Json]) -> dict[str, Message | Fact]:
    return {
        **dict(_http(documents["openapi.json"])),
        **dict(_channels(documents["asyncapi.json"])),
        **dict(promise for name in stored.DOCUMENTS for promise in _storage(documents[name])),
    }


def resolve(document: Json, node: Json) -> Json:
    """The node with what it refers to merged in."""
    if "$ref" not in node:
        return node
    target: Any = document
    for step in node["$ref"].split("/")[1:]:
        target = target[step]
    return resolve(document, target) | {key: node[key] for key in node if key != "$ref"}


def _http(document: Json) -> Promises:
    for code, status in document["x-refusal-statuses"].items():
        yield f"refusal {code}", Fact(status)
    for name, scheme in document["components"]["securitySchemes"].items():
        yield f"credentials {name}", Fact({k: v for k, v in scheme.items() if k != "description"})
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            yield from _route(document, f"{method.upper()} {path}", operation)


def _route(document: Json, route: str, operation: Json) -> Promises:
    for way in operation["security"]:
        yield f"{route} with {' and '.join(sorted(way)) or 'no credentials'}", Fact()
    # As one object, the query and the body get the same rules as any other field.
    parts = {p["name"]: p for p in operation.get("parameters", ()) if p["in"] == "query"}
    if body := operation.get("requestBody"):
        parts["body"] = body | body["content"].get("application/json", _FILE)
        for media_type in body["content"]:
            yield f"{route} takes {media_type}", Fact()
    request = {
        "type": "object",
        "properties": {name: part["schema"] for name, part in parts.items()},
        "required": [name for name, part in parts.items() if part["required"]],
    }
    yield f"{route} request", Message(document, request, sent=False)
    for status, response in operation["responses"].items():
        for media_type, content in resolve(document, response)["content"].items():
            answer = Message(document, content["schema"], sent=True) if content else Fact()
            yield f"{route} {status} {media_type}", answer


def _channels(document: Json) -> Promises:
    for operation in document["operations"].values():
        address = resolve(document, operation["channel"])["address"]
        sent = operation["action"] == "send"
        messages = [resolve(document, message) for message in operation["messages"]]
        yield f"{address} {'news' if sent else 'request'}", _any_of(document, messages, sent)
        if "reply" in operation:
            replies = resolve(document, operation["reply"]["channel"])["messages"].values()
            yield f"{address} reply", _any_of(document, list(replies), sent=True)


def _any_of(document: Json, messages: list[Json], sent: bool) -> Message:
    return Message(document, {"oneOf": [message["payload"] for message in messages]}, sent)


def _storage(document: Json) -> Promises:
    yield document["title"], Message(document, {"$ref": document["$ref"]}, sent=False)
    for name, schema in document["x-also-stored"].items():
        yield f"stored {name}", Message(document, schema, sent=False)

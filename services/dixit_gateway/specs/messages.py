"""Every published message in one JSON Schema, for validators and type generators."""

from dixit_gateway.specs import published
from dixit_gateway.specs.asyncapi import FEEDS, REQUESTS, SOCKETS
from dixit_gateway.specs.routes import ROUTES
from dixit_gateway.specs.shapes import DIALECT, Json


def document() -> Json:
    shapes = published.shapes("#/$defs/")
    exchanges = [(channel.takes, channel.sends) for channel in (*REQUESTS, *FEEDS, *SOCKETS)]
    for takes, sends in exchanges + [(route.body, route.answer) for route in ROUTES]:
        if takes and not isinstance(takes, tuple):
            shapes.taken(takes)
        if not isinstance(sends, tuple):
            shapes.sent(sends)
    return {
        "$schema": DIALECT,
        "title": "Dixit messages",
        "description": "Validate against one of the definitions, such as `#/$defs/EventPage`.",
        "type": "object",
        "$defs": shapes.definitions,
    }

"""What a host stores, as JSON Schema. Every later release must still read it.

The log's events have the names of their public twins, so they have a document to themselves.
"""

from dixit_gateway.specs.shapes import DIALECT, Family, Json, Shapes
from dixit_schemas.chat import ChatMessage
from dixit_schemas.commit import Commit
from dixit_schemas.events import GameEvent
from dixit_schemas.game_files import GameExport
from dixit_schemas.policy import Policy

NAME = "log.schema.json"

# The index is missing because it is remade from the log.
_BESIDE_THE_LOG = {"chat message": ChatMessage, "policy": Policy, "export header": GameExport}


def document() -> Json:
    shapes = Shapes("#/$defs/", [Family("GameEvent", GameEvent)])
    commit = shapes.taken(Commit[GameEvent])
    return {
        "$schema": DIALECT,
        "title": "A commit in a game's log",
        "description": "For operators. It holds a game's secrets, and adapters never receive it.",
        **commit,
        "x-also-stored": {name: shapes.taken(kind) for name, kind in _BESIDE_THE_LOG.items()},
        "$defs": shapes.definitions,
    }

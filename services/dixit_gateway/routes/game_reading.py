"""What a worker makes of a game's stored messages. Even decoding them takes long for some."""

from msgspec import json

from dixit_operator.inspect import game_file, inspector
from dixit_operator.inspect.history import from_messages
from dixit_schemas.ids import GameId
from dixit_schemas.replies import Refused

Messages = list[tuple[str, bytes]]


def record(game: GameId, messages: Messages) -> bytes | Refused:
    return game_file.record(from_messages(game, messages))


def frames(game: GameId, messages: Messages, after: int, operator: bool) -> bytes:
    return json.encode(inspector.inspect(from_messages(game, messages), after, operator))

"""Table talk. It is no part of a game's log, but is kept as long as the game."""

from datetime import datetime

from msgspec import Struct

from dixit_schemas.ids import GameId, PlayerId


class ChatMessage(Struct, frozen=True, tag=True):
    """Table talk, which is kept as long as its game. A spectator's message has no `player`.

    `number` rises within a game, with gaps, also through a restore.
    """

    game: GameId
    number: int
    time: datetime
    player: PlayerId | None
    name: str
    text: str


class ChatPage(Struct, frozen=True, tag=True):
    """Chat messages, oldest first. An empty page is the end."""

    messages: tuple[ChatMessage, ...]

"""Each game's chat, in a stream beside the log."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from msgspec import DecodeError, json
from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_bus.jetstream.pull import Stored
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId


class StoredMessage(ChatMessage, frozen=True, tag="ChatMessage", omit_defaults=True):
    """`receipt` is a hash of the request, if that had an id. Only the host sees it."""

    receipt: str | None = None

    def public(self) -> ChatMessage:
        return ChatMessage(self.game, self.number, self.time, self.player, self.name, self.text)


class ChatLog:
    def __init__(self, nc: Nats) -> None:
        self.stream = Stream(nc, layout.CHAT)

    def subject(self, game: GameId) -> str:
        return f"dixit.chat.{game}"

    async def read(
        self, game: GameId, start: int
    ) -> AsyncGenerator[tuple[int, StoredMessage], None]:
        """Messages from a sequence on, each with its own."""
        async with aclosing(self.stream.scan(self.subject(game), start)) as found:
            async for stored in found:
                if message := message_in(stored):
                    yield stored.sequence, message


def message_in(stored: Stored) -> StoredMessage | None:
    try:
        message = json.decode(stored.data, type=StoredMessage)
    except (DecodeError, UnicodeError):
        return None
    # Release 0.1.0 stored no number, and showed the sequence.
    return message if message.number else replace(message, number=stored.sequence)

"""Table talk, kept in a bounded stream of its own."""

from contextlib import aclosing

from cachetools import TTLCache
from msgspec import json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_game.callers import identify
from dixit_game.feed import audience
from dixit_game.queries import current
from dixit_game.referee import Referee
from dixit_game.rules.text import check_text, speaker
from dixit_schemas import subjects
from dixit_schemas.chat import ChatMessage, ChatPage
from dixit_schemas.ids import GAME_ID, GameId
from dixit_schemas.replies import NO_SUCH_GAME, Refused
from dixit_schemas.requests import ChatRequest, SayRequest

_MESSAGES_A_PAGE = 50


class Chat:
    def __init__(self, host: Referee) -> None:
        self._host = host
        self._stream = Stream(host.nc, layout.CHAT)
        self._said: TTLCache[tuple[object, ...], ChatMessage] = TTLCache(5_000, ttl=300)

    async def say(self, adapter: str, id: GameId, request: SayRequest) -> ChatMessage | Refused:
        caller = identify(adapter, request.token)
        if isinstance(caller, Refused):
            return caller
        if refused := check_text("message", request.text):
            return refused
        table = await current(self._host, id)
        if isinstance(table, Refused):
            return table
        who = speaker(table.game, caller, request.name)
        if isinstance(who, Refused):
            return who
        receipt = id, caller, request.id, who, hash(request.text)
        if request.id and receipt in self._said:
            return self._said[receipt]
        message = ChatMessage(id, 0, now(), *who, request.text)
        number = await self._stream.append(_subject(id), json.encode(message))
        message = self._said[receipt] = replace(message, number=number)
        for listener in audience(table.game):
            await self._host.nc.publish(subjects.chat_feed(listener, id), json.encode(message))
        return message

    async def history(self, adapter: str, id: GameId, request: ChatRequest) -> ChatPage | Refused:
        if not GAME_ID.fullmatch(id):
            return NO_SUCH_GAME
        messages: list[ChatMessage] = []
        last = await self._stream.last(_subject(id))
        if last and last.sequence > request.after:
            async with aclosing(self._stream.scan(last.subject, request.after + 1)) as kept:
                async for stored in kept:
                    message = json.decode(stored.data, type=ChatMessage)
                    messages.append(replace(message, number=stored.sequence))
                    if len(messages) == _MESSAGES_A_PAGE:
                        break
        return ChatPage(tuple(messages))


def _subject(id: GameId) -> str:
    return f"dixit.chat.{id}"

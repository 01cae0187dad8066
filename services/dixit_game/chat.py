"""Table talk. It is kept as long as its game, up to a limit."""

import asyncio
import hashlib
from bisect import bisect_right
from contextlib import aclosing, suppress
from typing import NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache
from msgspec import json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.errors import Conflict, Unreadable
from dixit_bus.store.chat_log import ChatLog, StoredMessage, message_in
from dixit_game.callers import identify
from dixit_game.feed import audience
from dixit_game.queries import current
from dixit_game.referee import Referee
from dixit_game.rules.state import Caller
from dixit_game.rules.text import check_text, speaker
from dixit_schemas import limits, subjects
from dixit_schemas.chat import ChatMessage, ChatPage
from dixit_schemas.ids import GAME_ID, GameId
from dixit_schemas.replies import NO_SUCH_GAME, Reason, Refused, try_again
from dixit_schemas.requests import ChatRequest, SayRequest

_MESSAGES_A_PAGE = 50
_LINES_IN_MEMORY = 100_000
_ATTEMPTS = 5
_FULL = Refused(
    Reason.CHAT_FULL,
    f"This game's chat is full. It holds {limits.CHAT_MESSAGES:,} messages, "
    f"and takes spectators' only up to the {limits.CHAT_MESSAGES_FOR_SPECTATORS:,}th.",
)


class _Line(NamedTuple):
    """Where a message is stored. Its text is not kept in memory."""

    number: int
    sequence: int
    receipt: str | None


class Chat:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._log = ChatLog(referee.nc)
        self._lines: LRUCache[GameId, tuple[_Line, ...]] = LRUCache(_LINES_IN_MEMORY, len)
        self._turns: WeakValueDictionary[GameId, asyncio.Lock] = WeakValueDictionary()

    async def say(self, adapter: str, id: GameId, request: SayRequest) -> ChatMessage | Refused:
        caller = identify(adapter, request.token)
        if isinstance(caller, Refused):
            return caller
        if refused := check_text("message", request.text):
            return refused
        table = await current(self._referee, id)
        if isinstance(table, Refused):
            return table
        who = speaker(table.game, caller, request.name, now())
        if isinstance(who, Refused):
            return who
        async with self._turns.setdefault(id, asyncio.Lock()):
            draft = StoredMessage(id, 0, now(), *who, request.text, _receipt(caller, request))
            for _ in range(_ATTEMPTS):
                with suppress(Conflict):
                    return await self._store(draft, audience(table.game.adapters))
        return try_again("This table is very busy.")

    async def history(self, adapter: str, id: GameId, request: ChatRequest) -> ChatPage | Refused:
        if not GAME_ID.fullmatch(id):
            return NO_SUCH_GAME
        lines, _ = await self._catch_up(id)
        wanted = lines[bisect_right(lines, request.after, key=lambda line: line.number) :]
        messages: list[ChatMessage] = []
        if wanted:
            async with aclosing(self._log.read(id, wanted[0].sequence)) as kept:
                async for _, message in kept:
                    messages.append(message.public())
                    if len(messages) == _MESSAGES_A_PAGE:
                        break
        return ChatPage(tuple(messages))

    async def _store(self, draft: StoredMessage, listeners: list[str]) -> ChatMessage | Refused:
        id, stream = draft.game, self._log.stream
        lines, end = await self._catch_up(id)
        for line in lines if draft.receipt else ():
            if line.receipt == draft.receipt and (stored := await stream.at(line.sequence)):
                return (message_in(stored) or draft).public()
        limit = limits.CHAT_MESSAGES if draft.player else limits.CHAT_MESSAGES_FOR_SPECTATORS
        if len(lines) >= limit:
            return _FULL
        # By the clock, so that a restore never brings a number round again.
        number = max(int(draft.time.timestamp() * 1000), lines[-1].number + 1 if lines else 0)
        message = replace(draft, number=number)
        sequence = await stream.append(self._log.subject(id), json.encode(message), end)
        self._lines[id] = (*lines, _Line(number, sequence, draft.receipt))
        for listener in listeners:
            news = json.encode(message.public())
            await self._referee.nc.publish(subjects.chat_feed(listener, id), news)
        return message.public()

    async def _catch_up(self, id: GameId) -> tuple[tuple[_Line, ...], int | None]:
        """A game's lines, and the sequence to append after."""
        try:
            last = await self._log.stream.last(self._log.subject(id))
            if last is None:
                return (), 0
            lines = self._lines.get(id, ())
            if lines and (known := message_in(last)) and lines[-1] == _line(last.sequence, known):
                return lines, last.sequence
            end: int | None = last.sequence
        except Unreadable:
            # One damaged message must not silence the table.
            end = None
        lines = tuple([_line(*found) async for found in self._log.read(id, 1)])
        if lines:
            self._lines[id] = lines
        return lines, end


def _line(sequence: int, message: StoredMessage) -> _Line:
    return _Line(message.number, sequence, message.receipt)


def _receipt(caller: Caller, request: SayRequest) -> str | None:
    asked = caller.key or caller.adapter, request.id, request.name, request.text
    return hashlib.sha256(json.encode(asked)).hexdigest()[:16] if request.id else None

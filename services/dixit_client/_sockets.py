"""The host through its gateway: calls over HTTP, and news over WebSockets."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from typing import TypeAlias

from aiohttp import WSMsgType
from msgspec import DecodeError, Raw, Struct, json
from msgspec.structs import replace

from dixit_client._bookmark import Bookmark
from dixit_client._http import NETWORK_ERRORS, Http
from dixit_client._presence import Presence
from dixit_client._transport import Inbox, Readers
from dixit_client._wire import Page, RefusedError, now, read, read_event
from dixit_client.retry import retry
from dixit_schemas.adapters import CaughtUp, Follow
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId
from dixit_schemas.public import EventPage
from dixit_schemas.replies import Refused, try_again
from dixit_schemas.requests import Request, ViewRequest
from dixit_schemas.socket import Hello, ToHost
from dixit_schemas.subjects import AboutGame, AboutHost
from dixit_schemas.tournament_commands import AboutTournament
from dixit_schemas.views import View

_HEARTBEAT_SECONDS = 10
_HANDSHAKE_SECONDS = 15
_BROKEN = try_again("The socket has closed.")


class _Tagged(Struct):
    type: str
    events: tuple[Raw, ...] = ()
    stamp: str | None = None
    went_back: bool = False


_Message: TypeAlias = tuple[_Tagged, bytes]


class GatewayTransport:
    """Readers of the same game share one socket."""

    hears_every_game = True

    def __init__(self, http: Http) -> None:
        self._http = http
        say = partial(http.call, "/api/adapter/present", body={})
        self._presence = Presence(say if http.has_credentials else None)
        self._games: dict[GameId, tuple[Readers, asyncio.Task[None]]] = {}

    async def ask(
        self, what: AboutHost | AboutGame, game: GameId | None, request: Request
    ) -> bytes:
        return await self._http.ask(game, request)

    async def ask_tournament(
        self, what: AboutTournament, id: str | None, request: Request
    ) -> bytes:
        return await self._http.ask_tournament(what, id, request)

    async def ready(self) -> bool:
        try:
            await self._http.call("/readyz")
        except RefusedError:
            return False
        return True

    @asynccontextmanager
    async def listen(self, game: GameId | None) -> AsyncIterator[Inbox]:
        assert game is not None, "the gateway itself follows all of an adapter's games"
        if game not in self._games:
            readers = Readers()
            relay = asyncio.create_task(retry(partial(self._relay, game, readers)))
            self._games[game] = readers, relay
        readers, relay = self._games[game]
        try:
            with readers.inbox(game) as inbox, self._presence.following():
                yield inbox
        finally:
            if not readers:
                del self._games[game]
                relay.cancel()

    async def aclose(self) -> None:
        relays = [relay for _, relay in self._games.values()]
        for readers, relay in self._games.values():
            relay.cancel()
            readers.doubt()
        await asyncio.gather(*relays, return_exceptions=True)

    async def feed(self, bookmark: Bookmark) -> AsyncGenerator[Page | CaughtUp, None]:
        """The reader moves the bookmark, and each new socket starts from there."""

        async def follow() -> tuple[_Message | None, AsyncGenerator[_Message, None]]:
            seen, stamps = dict(bookmark.seen), dict(bookmark.stamps)
            opening = Follow(seen, bookmark.since, self._http.all_games, stamps=stamps)
            bookmark.since = bookmark.since or now()
            messages = self._messages("/api/feed", opening)
            if first := await anext(messages, None):
                return first, messages
            # A refused handshake does not say why.
            await self._http.call("/api/adapter")
            raise RefusedError(_BROKEN)

        while True:
            message, messages = await retry(follow)
            async with aclosing(messages):
                with self._presence.following():
                    while message:
                        tagged, data = message
                        if tagged.type == "EventPage":
                            yield read(data, EventPage)
                        elif tagged.type == "CaughtUp":
                            yield read(data, CaughtUp)
                        message = None
                        # A refusal that lasts is met again by the next socket.
                        with suppress(RefusedError):
                            message = await anext(messages, None)

    async def _relay(self, game: GameId, readers: Readers) -> None:
        """One socket's news, until it breaks."""
        # Readers meet the same refusal when they read the history.
        with suppress(RefusedError, DecodeError):
            number = read(await self._http.ask(game, ViewRequest()), View).number
            hello, first, follows = Hello(after=number, chat_after=0), True, None
            async with aclosing(self._messages(f"/api/games/{game}/socket", hello)) as messages:
                async for tagged, data in messages:
                    if tagged.type == "ChatMessage":
                        readers.put(read(data, ChatMessage))
                    elif tagged.type == "Update":
                        if first or tagged.went_back or not tagged.events:
                            readers.doubt()
                        else:
                            events = tuple(map(read_event, tagged.events))
                            page = EventPage(game, events, events[-1].number)
                            readers.put(replace(page, follows=follows, stamp=tagged.stamp))
                        first, follows = False, tagged.stamp
        readers.doubt()
        raise RefusedError(_BROKEN)

    async def _messages(self, path: str, opening: ToHost) -> AsyncGenerator[_Message, None]:
        """What one socket brings, until it breaks."""
        with suppress(*NETWORK_ERRORS):
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                ws = await self._http.connect(path, _HEARTBEAT_SECONDS)
            async with ws:
                await ws.send_frame(json.encode(opening), WSMsgType.TEXT)
                async for message in ws:
                    if message.type == WSMsgType.TEXT:
                        data = message.data.encode()
                        tagged = json.decode(data, type=_Tagged)
                        if tagged.type == "Refused":
                            raise RefusedError(json.decode(data, type=Refused))
                        yield tagged, data

"""The host over NATS."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import cast

import nats.errors
from msgspec import DecodeError, json
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from dixit_client import nats_requests
from dixit_client._nats_connection import forbids, lost_for_good
from dixit_client._presence import Presence
from dixit_client._transport import Inbox, Readers
from dixit_client._wire import RefusedError, read
from dixit_client.missed_news import ConnectionWatch
from dixit_client.nats_requests import Settles, any_answer
from dixit_schemas import subjects, tournament_commands
from dixit_schemas.chat import ChatMessage
from dixit_schemas.ids import GameId
from dixit_schemas.listing import Health
from dixit_schemas.public import EventPage
from dixit_schemas.replies import TOO_LARGE, Reason, Refused, try_again
from dixit_schemas.requests import Request
from dixit_schemas.subjects import AboutGame, AboutHost
from dixit_schemas.tournament_commands import AboutTournament

# Just over the time that a service waits for its storage.
_TIMEOUT = 3.5
# Seating thousands takes seconds.
_TOURNAMENT_TIMEOUT = 10


class _Readers(Readers):
    subscription: Subscription | None = None

    async def deliver(self, message: Msg) -> None:
        kind = message.subject.split(".")[3]
        try:
            if kind == "events":
                self.put(read(message.data, EventPage))
            elif kind == "chat":
                self.put(read(message.data, ChatMessage))
            elif kind == "deleted":
                self.doubt()
        except (DecodeError, RefusedError):
            self.doubt()


class NatsTransport:
    """Readers of the same game share one subscription."""

    def __init__(self, nc: Nats, adapter: str, all_games: bool, awaited: bool) -> None:
        self.hears_every_game = all_games
        say = partial(self._request, subjects.ask_host(adapter, "present"), b"")
        self._presence = Presence(say if awaited and adapter not in subjects.RESERVED else None)
        self._nc = nc
        self._adapter = adapter
        self._feed = subjects.ALL if all_games else adapter
        # What the host's own callers may list is the host's to decide.
        self._lister = adapter if adapter in subjects.RESERVED else self._feed
        self._readers: dict[GameId | None, _Readers] = {}
        self._watch = ConnectionWatch(nc, self._doubt)

    async def ask(
        self, what: AboutHost | AboutGame, game: GameId | None, request: Request
    ) -> bytes:
        if what == "games":
            subject = subjects.ask_host(self._lister, what)
        elif game is None:
            subject = subjects.ask_host(self._adapter, cast(AboutHost, what))
        else:
            subject = subjects.ask_game(self._adapter, cast(AboutGame, what), game)
        # Each command has an id, so a second copy changes nothing.
        return await self._request(subject, json.encode(request), repeat_until=any_answer)

    async def ask_tournament(
        self, what: AboutTournament, id: str | None, request: Request
    ) -> bytes:
        if id is None:
            subject = tournament_commands.create_subject(self._adapter)
        else:
            subject = tournament_commands.subject(self._adapter, what, id)
        data = json.encode(request)
        return await self._request(subject, data, _TOURNAMENT_TIMEOUT, "The tournament service")

    async def ready(self) -> bool:
        try:
            for service in ("game", "deck", "scoring"):
                answer = await self._request(subjects.health(self._adapter, service), b"")
                if not read(answer, Health).ready:
                    return False
        except RefusedError:
            return False
        return True

    @asynccontextmanager
    async def listen(self, game: GameId | None) -> AsyncIterator[Inbox]:
        first = game not in self._readers
        readers = self._readers.setdefault(game, _Readers())
        try:
            with readers.inbox(game) as inbox, self._watch.needed(), self._presence.following():
                if first:
                    subject = subjects.whole_feed(self._feed, game or "*")
                    # The reader's first request says why, if the connection is closed.
                    with suppress(nats.errors.ConnectionClosedError):
                        readers.subscription = await self._nc.subscribe(subject, cb=readers.deliver)
                yield inbox
        finally:
            if not readers:
                del self._readers[game]
                if readers.subscription:
                    with suppress(nats.errors.Error):
                        await readers.subscription.unsubscribe()

    def _doubt(self) -> None:
        for readers in self._readers.values():
            readers.doubt()

    async def _request(
        self,
        subject: str,
        data: bytes,
        timeout: float = _TIMEOUT,
        who: str = "One of the host's services",
        repeat_until: Settles | None = None,
    ) -> bytes:
        # While it reconnects, nats-py would hold the request until it timed out.
        if not self._nc.is_connected:
            raise RefusedError(lost_for_good(self._nc) or try_again("NATS cannot be reached."))
        try:
            return await nats_requests.request(self._nc, subject, data, timeout, None, repeat_until)
        except nats.errors.MaxPayloadError as error:
            raise RefusedError(TOO_LARGE) from error
        except (nats.errors.Error, OSError) as error:
            if forbids(self._nc, subject):
                refused = Refused(Reason.FORBIDDEN, f"These credentials may not use {subject}.")
                raise RefusedError(refused) from error
            raise RefusedError(try_again(f"{who} is not answering.")) from error

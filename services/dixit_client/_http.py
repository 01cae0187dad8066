"""The host over HTTP."""

from typing import Any
from urllib.parse import quote

import aiohttp
from msgspec import DecodeError, json, to_builtins

from dixit_client._wire import CLOSED, RefusedError
from dixit_schemas import requests as r
from dixit_schemas import tournament_commands as t
from dixit_schemas.adapters import CREDENTIALS_HEADER
from dixit_schemas.decks import Decks, Picture
from dixit_schemas.ids import GameId
from dixit_schemas.replies import TOO_LARGE, Reason, Refused, try_again

NETWORK_ERRORS = (aiohttp.ClientError, OSError)

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=5, sock_read=10)
_BAD_TOKEN = Refused(Reason.BAD_TOKEN, "A token is a secret of ASCII characters, with no spaces.")
_NO_SEATS = Refused(Reason.FORBIDDEN, "Only the host's bots name a seat. Send its token.")


class UnreachableError(RefusedError):
    """Nothing answered at all, as at a wrong address."""


class Http:
    """Each kind of request has its route."""

    def __init__(self, session: aiohttp.ClientSession, url: str, all_games: bool) -> None:
        self._session = session
        self._url = url.rstrip("/")
        self.all_games = all_games
        self.has_credentials = CREDENTIALS_HEADER in session.headers

    async def ask(self, game: GameId | None, request: r.Request) -> bytes:
        path = f"/api/games/{game}"
        match request:
            case r.CommandRequest(seat=str()) | r.ViewRequest(seat=str()):
                raise RefusedError(_NO_SEATS)
            case r.CreateRequest(command, token):
                return await self.call("/api/games", token, command)
            case r.CommandRequest(command, token):
                return await self.call(f"{path}/commands", token, command)
            case r.ViewRequest(token):
                return await self.call(path, token)
            case r.EventsRequest(after):
                return await self.call(f"{path}/events", after=after)
            case r.ChatRequest(after):
                return await self.call(f"{path}/chat", after=after)
            case r.SayRequest(text, token, name, id):
                return await self.call(f"{path}/chat", token, r.SayRequest(text, None, name, id))
            case r.GamesRequest(ended_since, cursor):
                return await self.call(
                    "/api/games",
                    ended_since=ended_since and ended_since.isoformat(),
                    cursor=cursor,
                    all_games="true" if self.all_games else None,
                )
            case r.DeckRequest(deck, language=language):
                if deck is None:
                    deck = json.decode(await self.call("/api/decks"), type=Decks).decks[0].id
                return await self.call(f"/api/decks/{quote(deck, '')}?language={quote(language)}")
            case r.PictureRequest(deck, card):
                return await self.call(f"/api/decks/{quote(deck, '')}/cards/{quote(card, '')}")
            case _:
                return await self.call("/api/decks")

    async def ask_tournament(
        self, what: t.AboutTournament, id: str | None, request: r.Request
    ) -> bytes:
        path = f"/api/tournaments/{id}"
        match request:
            case t.CreateTournamentRequest(command, token):
                return await self.call("/api/tournaments", token, command)
            case t.TournamentCommandRequest(command, token):
                return await self.call(f"{path}/commands", token, command)
            case t.TournamentQuery(token, at_least) if what == "view":
                return await self.call(path, token, after=0 if at_least == 0 else None)
            case _:
                query = {name: str(value) for name, value in to_builtins(request).items()}
                return await self.call(f"{path}/{what}", query.pop("token", None), **query)

    async def call(
        self, path: str, token: str | None = None, body: object = None, **query: Any
    ) -> bytes:
        """The answer as JSON, as it would come over NATS."""
        if self._session.closed:
            raise RefusedError(CLOSED)
        if token is not None and not (token.isascii() and token.isprintable()):
            raise RefusedError(_BAD_TOKEN)
        headers = {} if token is None else {"Authorization": f"Bearer {token}"}
        try:
            async with self._session.request(
                "GET" if body is None else "POST",
                self._url + path,
                params={name: value for name, value in query.items() if value is not None},
                data=None if body is None else json.encode(body),
                headers=headers | {"Content-Type": "application/json"},
                timeout=_TIMEOUT,
                # A redirect would take the credentials along.
                allow_redirects=False,
            ) as response:
                data = await response.read()
        except NETWORK_ERRORS as error:
            cause = str(error) or type(error).__name__
            raise UnreachableError(
                try_again(f"{self._url} cannot be reached ({cause}).")
            ) from error
        if response.status == 200 and response.content_type == "application/json":
            return data
        if response.status == 200 and response.content_type.startswith("image/"):
            return json.encode(Picture(response.content_type, data))
        raise RefusedError(self._refusal(response, data))

    async def connect(self, path: str, heartbeat: float) -> aiohttp.ClientWebSocketResponse:
        if self._session.closed:
            raise RefusedError(CLOSED)
        return await self._session.ws_connect(self._url + path, heartbeat=heartbeat)

    def _refusal(self, response: aiohttp.ClientResponse, data: bytes) -> Refused:
        try:
            return json.decode(data, type=Refused)
        except DecodeError:
            # A proxy has answered in the host's place, or this is some other site.
            said = f"{self._url} answered {response.status} {response.reason}"
        if response.status in (408, 429) or response.status >= 500:
            return try_again(f"{said}.")
        if response.status == 413:
            return TOO_LARGE
        return Refused(Reason.NOT_FOUND, f"{said}, not as a Dixit host would. Check the address.")

"""One request, one answer: the calls that the client is built from."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from dixit_client._bookmark import Place
from dixit_client._transport import Transport
from dixit_client._wire import Event, Page, RefusedError, read
from dixit_client.retry import retry
from dixit_schemas import requests as r
from dixit_schemas.chat import ChatMessage, ChatPage
from dixit_schemas.commands import (
    Command,
    CreateGame,
    CreateTable,
    GameCommand,
    JoinGame,
    TakeSeat,
)
from dixit_schemas.decks import Deck, DeckInfo, Decks, Picture
from dixit_schemas.ids import CardId, DeckId, GameId, PlayerId, read_game_id
from dixit_schemas.listing import GamesPage, GameSummary
from dixit_schemas.public import EventPage, PlayerJoined, SeatTaken
from dixit_schemas.replies import NO_SUCH_GAME, Accepted, Reason, Refused
from dixit_schemas.subjects import AboutGame, AboutHost
from dixit_schemas.tournament_commands import CreateTournament, TournamentCommand
from dixit_schemas.views import View

T = TypeVar("T", bound=Struct)
C = TypeVar("C", bound=Command | CreateTournament | TournamentCommand)


def new_token() -> str:
    """A secret that stands for one person. Keep it: it is their only way back to their seat."""
    return secrets.token_urlsafe(24)


def game_id(typed: str) -> GameId:
    """The id that a person meant, safe to put in a subject or path, or else a `RefusedError`."""
    game = read_game_id(typed)
    if game is None:
        raise RefusedError(NO_SUCH_GAME)
    return game


def with_id(command: C) -> C:
    return command if command.id else replace(command, id=secrets.token_urlsafe(12))


def _with_token(accepted: Accepted, made: str | None) -> Accepted:
    return replace(accepted, token=made) if made else accepted


async def answer_to(
    request: r.Request, ask: Callable[[r.Request], Awaitable[bytes]], kind: type[T], patience: float
) -> T:
    async def attempt() -> T:
        try:
            return read(await ask(request), kind)
        except UnicodeEncodeError:
            # As from a command line whose bytes are in another encoding.
            raise RefusedError(Refused(Reason.MALFORMED, "That text is not Unicode.")) from None

    try:
        return await retry(attempt, patience)
    except RefusedError as error:
        error.request = request
        raise


class Calls:
    """Every call raises `RefusedError`, after retrying for `patience` seconds if that may help."""

    def __init__(self, transport: Transport, patience: float) -> None:
        self._transport = transport
        self._patience = patience

    async def ready(self) -> bool:
        """Whether games can be played."""
        return await self._transport.ready()

    async def create(self, command: CreateGame | CreateTable, token: str | None = None) -> Accepted:
        """Open a table that `token` owns. With no token, the answer brings one."""
        # Left to the host, each retry would get another token, and so another table.
        made = new_token() if token is None and isinstance(command, CreateGame) else None
        request = r.CreateRequest(with_id(command), made or token)
        return _with_token(await self._ask("create", None, request, Accepted), made)

    async def send(
        self,
        game: GameId,
        command: GameCommand,
        token: str | None = None,
        *,
        seat: PlayerId | None = None,
    ) -> Accepted:
        """Send a command, with an id if it has none. `seat` is for the host's own bots.

        If it takes a seat and has no token, the answer brings one.
        """
        made = new_token() if token is None and isinstance(command, JoinGame | TakeSeat) else None
        request = r.CommandRequest(with_id(command), made or token, seat)
        return _with_token(await self._ask("command", game, request, Accepted), made)

    async def view(
        self,
        game: GameId,
        token: str | None = None,
        *,
        seat: PlayerId | None = None,
        at_least: int | None = None,
    ) -> View:
        """The token's view, or a spectator's."""
        return await self._ask("view", game, r.ViewRequest(token, seat, at_least), View)

    async def page(self, game: GameId, after: int = 0) -> Page:
        """Some of the public events after number `after`."""
        return await self._ask("events", game, r.EventsRequest(after), EventPage)

    async def page_after(self, game: GameId, place: Place) -> Page:
        """The next page, or the first with `went_back` if the game no longer has that place."""
        while True:
            page = await self.page(game, place.number)
            if place.number <= page.latest and place.stamp in (None, page.follows):
                return page
            first = await self.page(game)
            # Unless the first answer only came from an instance that was behind.
            if not page.latest < place.number <= first.latest:
                return replace(first, went_back=True)

    async def history(self, game: GameId, after: int = 0) -> list[Event]:
        """All the public events so far after number `after`."""
        page = await self.page(game, after)
        events = list(page.events)
        while (place := Place.after(page)).number < page.latest:
            page = await self.page_after(game, place)
            if page.went_back:
                return await self.history(game, after)
            events += page.events
        return events

    async def names(self, game: GameId) -> dict[PlayerId, str]:
        """The latest name of each player, also of those who have left the lobby and the view."""
        events = await self.history(game)
        return {e.player: e.name for e in events if isinstance(e, PlayerJoined | SeatTaken)}

    async def games(self, ended_since: datetime | None = None) -> AsyncIterator[GameSummary]:
        """This adapter's unfinished games, and those that ended since that time."""
        seen: set[GameId] = set()
        cursor = None
        while True:
            page = await self.games_page(ended_since, cursor)
            for summary in page.games:
                if summary.game not in seen:
                    seen.add(summary.game)
                    yield summary
            if (cursor := page.cursor) is None:
                return

    async def games_page(
        self, ended_since: datetime | None = None, cursor: str | None = None
    ) -> GamesPage:
        """One page of `games`."""
        return await self._ask("games", None, r.GamesRequest(ended_since, cursor), GamesPage)

    async def say(
        self,
        game: GameId,
        text: str,
        token: str | None = None,
        *,
        name: str | None = None,
        id: str | None = None,
    ) -> ChatMessage:
        """Chat, as the token's seat or as a spectator called `name`."""
        request = r.SayRequest(text, token, name, id or secrets.token_urlsafe(12))
        return await self._ask("say", game, request, ChatMessage)

    async def chat(self, game: GameId, after: int = 0) -> list[ChatMessage]:
        """The kept chat messages after that number."""
        messages: list[ChatMessage] = []
        while more := await self.chat_page(game, after):
            messages += more
            after = more[-1].number
        return messages

    async def chat_page(self, game: GameId, after: int = 0) -> tuple[ChatMessage, ...]:
        """One page of `chat`."""
        return (await self._ask("chat", game, r.ChatRequest(after), ChatPage)).messages

    async def decks(self) -> tuple[DeckInfo, ...]:
        """The decks that a new game may use, the default first."""
        return (await self._ask("decks", None, r.EmptyRequest(), Decks)).decks

    async def deck(self, deck: str | None = None, *, language: str = "en") -> Deck:
        """A deck with all its cards, by name or id; by default the built-in one."""
        whole = await self._ask("deck", None, r.DeckRequest(deck, language=language), Deck)
        while len(whole.cards) < whole.info.size:
            more = await self._ask(
                "deck",
                None,
                r.DeckRequest(whole.info.id, len(whole.cards), language=language),
                Deck,
            )
            whole = replace(whole, cards=whole.cards + more.cards)
        return whole

    async def picture(self, deck: DeckId, card: CardId) -> Picture:
        return await self._ask("picture", None, r.PictureRequest(deck, card), Picture)

    async def _ask(
        self, what: AboutHost | AboutGame, game: GameId | None, request: r.Request, kind: type[T]
    ) -> T:
        game = None if game is None else game_id(game)
        ask = partial(self._transport.ask, what, game)
        return await answer_to(request, ask, kind, self._patience)

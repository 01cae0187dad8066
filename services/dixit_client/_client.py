"""The client, and the ways to make one."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Self

from nats.aio.client import Client as Nats

from dixit_client._calls import new_token
from dixit_client._entrants import Entrant, Tournament
from dixit_client._feed import Feeding
from dixit_client._nats import NatsTransport
from dixit_client._nats_connection import check_rights, connected, without_login
from dixit_client._seats import Seat, Table
from dixit_client._tournaments import Tournaments
from dixit_schemas.commands import CreateGame, JoinGame
from dixit_schemas.ids import ADAPTER_NAME, GameId
from dixit_schemas.rules import RuleChoices
from dixit_schemas.tournament_commands import CreateTournament, SignUp
from dixit_schemas.tournament_setup import Setup

_PATIENCE = 30.0


class Client(Feeding):
    """A Dixit host, as one adapter sees it. One client can act for many people."""

    @staticmethod
    def http(
        url: str,
        credentials: str | None = None,
        *,
        all_games: bool = False,
        patience: float = _PATIENCE,
    ) -> AbstractAsyncContextManager["Client"]:
        """Connect through a gateway. `credentials` is `NAME:SECRET`; `games` and `feed` need it."""
        # Services that only use NATS start sooner without aiohttp.
        from dixit_client._gateway import connect

        return connect(url, credentials, all_games, patience)

    @classmethod
    @asynccontextmanager
    async def nats(
        cls,
        url: str,
        adapter: str | None = None,
        *,
        all_games: bool = False,
        patience: float = _PATIENCE,
        **options: Any,
    ) -> AsyncIterator[Self]:
        """Connect over NATS, and stay connected. `options` go to `nats.connect`.

        `adapter` is by default the user, as in nats://NAME:SECRET@127.0.0.1:4222.
        """
        url, login = without_login(url)
        options = login | options
        name = _checked(adapter or options.get("user") or "")
        async with connected(url, options) as nc:
            await check_rights(nc, name, all_games)
            yield cls.on(nc, name, all_games=all_games, patience=patience)

    @classmethod
    def on(
        cls,
        nc: Nats,
        adapter: str,
        *,
        all_games: bool = False,
        patience: float = _PATIENCE,
        awaited: bool = True,
    ) -> Self:
        """A client on a NATS connection of your own. `all_games` needs the operator's grant.

        Unless it is `awaited`, no deadline waits for it when it stops following its games.
        """
        return cls(NatsTransport(nc, _checked(adapter), all_games, awaited), patience)

    @property
    def tournaments(self) -> Tournaments:
        return Tournaments(self._transport, self._patience)

    async def open_table(
        self,
        rules: RuleChoices | None = None,
        *,
        deck: str | None = None,
        ref: str | None = None,
        create_key: str | None = None,
        token: str | None = None,
    ) -> Table:
        """Create a game. Its owner has no seat until they `join` with the table's token."""
        token = new_token() if token is None else token
        created = await self.create(CreateGame(rules, deck, ref, create_key), token)
        return Table(self, created.game, token)

    async def join(
        self, game: GameId, name: str, *, ref: str | None = None, token: str | None = None
    ) -> Seat:
        """Take a seat in a lobby."""
        token = new_token() if token is None else token
        joined = await self.send(game, JoinGame(name, ref), token)
        return Seat(self, joined.game, token)

    async def open_tournament(
        self,
        name: str,
        setup: Setup | None = None,
        *,
        deck: str | None = None,
        ref: str | None = None,
        create_key: str | None = None,
        token: str | None = None,
    ) -> Tournament:
        """With a `ref`, each of its tables comes on this adapter's feed with that `ref`."""
        token = new_token() if token is None else token
        command = CreateTournament(name, setup or Setup(), deck, create_key, ref=ref)
        return Tournament(self, (await self.tournaments.create(command, token)).tournament, token)

    async def sign_up(
        self, tournament: str, name: str, *, ref: str | None = None, token: str | None = None
    ) -> Entrant:
        """Enter a tournament whose sign-up is open."""
        token = new_token() if token is None else token
        entered = await self.tournaments.send(tournament, SignUp(name, ref), token)
        return Entrant(self, entered.tournament, token)


def _checked(adapter: str) -> str:
    if not ADAPTER_NAME.fullmatch(adapter):
        raise ValueError("Give the adapter's name: 1 to 32 lower-case letters, digits and dashes.")
    return adapter

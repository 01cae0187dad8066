"""One person's part in one tournament, so that a caller need not carry ids and tokens."""

from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing

from dixit_client._following import Following
from dixit_client._seats import Seat
from dixit_client._tournaments import Tournaments
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_views as v


class _Caller:
    def __init__(self, client: Following, id: str, token: str | None = None) -> None:
        self.id = id
        self.token = token
        self._client = client
        self._calls = Tournaments(client._transport, client._patience)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id})"

    async def send(self, command: c.TournamentCommand) -> v.TournamentAccepted:
        """Any command, under this token."""
        return await self._calls.send(self.id, command, self.token)

    async def view(self) -> v.TournamentView:
        return await self._calls.read(self.id, v.TournamentView, c.TournamentQuery(self.token))

    def views(self) -> AsyncGenerator[v.TournamentView, None]:
        """The view now and after each change, until it shows the end."""
        return self._calls.views(self.id, self.token)

    async def standings(self) -> v.StandingsPage:
        return await self._calls.read_all(self.id, v.StandingsPage)

    async def tables(self, round: int | None = None) -> v.TablesPage:
        """Those of that round, or of the latest."""
        return await self._calls.read_all(self.id, v.TablesPage, c.TournamentQuery(round=round))


class Tournament(_Caller):
    """As its organiser runs it or, with no token, as anyone follows it."""

    async def enter(self, entrants: Iterable[c.NewEntrant]) -> v.TournamentAccepted:
        """Known names are passed over, so it can be repeated."""
        return await self._calls.enter(self.id, entrants, self.token)

    async def start_round(self, round: int | None = None) -> v.TournamentAccepted:
        return await self.send(c.StartRound(round))


class Entrant(_Caller):
    """Someone who plays in it. Keep `id` and `token` to make this again."""

    token: str

    def __init__(self, client: Following, id: str, token: str) -> None:
        super().__init__(client, id, token)

    async def seats(self) -> AsyncGenerator[Seat, None]:
        """Their seat at each table as it opens, until the tournament ends."""
        last = None
        async with aclosing(self.views()) as views:
            async for view in views:
                if (game := view.you and view.you.game) and game != last:
                    yield Seat(self._client, last := game, self.token)

    async def withdraw(self) -> v.TournamentAccepted:
        return await self.send(c.Withdraw())

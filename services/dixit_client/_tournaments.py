"""The calls about tournaments."""

import asyncio
from collections.abc import AsyncGenerator, Iterable, Iterator
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct, json
from msgspec.structs import replace

from dixit_client._calls import answer_to, with_id
from dixit_client._transport import Transport
from dixit_client._wire import RefusedError
from dixit_client.retry import retry
from dixit_schemas import limits
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_views as v
from dixit_schemas.ids import read_game_id
from dixit_schemas.replies import try_again
from dixit_schemas.requests import Request
from dixit_schemas.views import View

T = TypeVar("T", bound=Struct)
P = TypeVar("P", v.StandingsPage, v.TablesPage, v.EntrantsPage, v.LinksPage, v.HistoryPage)

_ABOUT: dict[type, c.AboutTournament] = {
    v.TournamentView: "view",
    v.StandingsPage: "standings",
    v.TablesPage: "tables",
    v.EntrantsPage: "entrants",
    v.LinksPage: "links",
    v.HistoryPage: "history",
}
_READINGS = 20
# A tournament has no feed.
_POLL_SECONDS = 1


class Tournaments:
    """Every call raises `RefusedError`, after retrying for `patience` seconds if that may help."""

    def __init__(self, transport: Transport, patience: float) -> None:
        self._transport = transport
        self._patience = patience

    async def create(self, command: c.CreateTournament, token: str | None) -> v.TournamentAccepted:
        """Open a tournament that `token` organises."""
        request = c.CreateTournamentRequest(with_id(command), token)
        return await self._ask("command", None, request, v.TournamentAccepted)

    async def send(
        self,
        id: str,
        command: c.TournamentCommand,
        token: str | None = None,
        *,
        origin: c.Origin | None = None,
    ) -> v.TournamentAccepted:
        """`origin` is for the gateway."""
        request = c.TournamentCommandRequest(with_id(command), token, origin)
        return await self._ask("command", id, request, v.TournamentAccepted)

    async def enter(
        self, id: str, entrants: Iterable[c.NewEntrant], token: str | None = None
    ) -> v.TournamentAccepted:
        """Any number, in several commands. Known names are passed over, so it can be repeated."""
        added = 0
        for some in _batches(entrants):
            accepted = await self.send(id, c.AddEntrants(some, skip_known=True), token)
            added += accepted.added
        return replace(accepted, added=added)

    async def read(self, id: str, kind: type[T], query: c.TournamentQuery | None = None) -> T:
        """The view, or one page."""
        return await self._ask(_ABOUT[kind], id, query or c.TournamentQuery(), kind)

    async def read_all(self, id: str, kind: type[P], query: c.TournamentQuery | None = None) -> P:
        """Every row as one page. Standings are read again if they change between pages."""
        query = query or c.TournamentQuery()
        for _ in range(_READINGS):
            first: P = await self.read(id, kind, query)
            page = first
            rows: list[Any] = [*first.rows]
            while page.rows and len(rows) < page.total:
                rest = replace(query, offset=len(rows), at_least=first.number)
                page = await self.read(id, kind, rest)
                rows += page.rows
            if kind is not v.StandingsPage or page.number == first.number:
                return replace(first, rows=tuple(rows))
        raise RefusedError(try_again("The standings are changing too fast to be read."))

    async def views(
        self, id: str, token: str | None = None
    ) -> AsyncGenerator[v.TournamentView, None]:
        """The token's view now and soon after each change, through any outage, to the end."""
        look = partial(self.read, id, v.TournamentView)
        view = await retry(partial(look, c.TournamentQuery(token)))
        yield view
        while view.phase != "ended":
            await asyncio.sleep(_POLL_SECONDS)
            last, view = view, await retry(partial(look, c.TournamentQuery(token, at_least=0)))
            if replace(view, time=last.time) != last:
                yield view

    async def table(self, view: View) -> tuple[int, int]:
        """The round and the number of the table whose game this is."""
        query = c.TournamentQuery(game=view.game)
        found = await self.read(view.tournament or "", v.TablesPage, query)
        return found.round, found.rows[0].table

    async def _ask(
        self, what: c.AboutTournament, typed: str | None, request: Request, kind: type[T]
    ) -> T:
        id = None
        if typed is not None and (id := read_game_id(typed)) is None:
            raise RefusedError(v.NO_SUCH_TOURNAMENT)
        ask = partial(self._transport.ask_tournament, what, id)
        return await answer_to(request, ask, kind, self._patience)


def _batches(entrants: Iterable[c.NewEntrant]) -> Iterator[tuple[c.NewEntrant, ...]]:
    batch: list[c.NewEntrant] = []
    size = 0
    for entrant in entrants:
        more = len(json.encode(entrant)) + 1
        if size + more > limits.COMMAND_BYTES - 1024:
            yield tuple(batch)
            batch, size = [], 0
        batch.append(entrant)
        size += more
    yield tuple(batch)

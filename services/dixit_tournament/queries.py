"""Answering requests for views and pages."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

from msgspec import Struct, json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.connection import Connection
from dixit_bus.runtime.service import Handler
from dixit_schemas import tournament_views as v
from dixit_schemas.ids import GAME_ID
from dixit_schemas.names import name_key
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.tournament_commands import TournamentQuery as Query
from dixit_schemas.tournament_results import Standing
from dixit_tournament.command_handler import identify
from dixit_tournament.director import Director
from dixit_tournament.rules.decide import NOT_ORGANISER
from dixit_tournament.rules.links import token_of
from dixit_tournament.rules.scoresheet import Scoresheet
from dixit_tournament.rules.state import Caller, Entrant, SeatedTable, Tournament
from dixit_tournament.rules.views import entrant_view, slowness, table_view, view_for
from dixit_tournament.standings_cache import Rankings, collated
from dixit_tournament.store import links_secret

T = TypeVar("T")
N = TypeVar("N", Entrant, Standing)
R = TypeVar("R", bound=Struct)

_PAGE_BYTES = 400_000


class Reader:
    def __init__(self, nc: Connection, director: Director) -> None:
        self._nc = nc
        self._director = director
        self._rankings = Rankings()

    def handler(
        self, read: Callable[[Tournament, Caller, Query], Awaitable[Struct]]
    ) -> Handler[Query]:
        async def handle(adapter: str, id: str, query: Query) -> Struct:
            caller = identify(adapter, query.token)
            if isinstance(caller, Refused):
                return caller
            t = await self._current(id, query.at_least) if GAME_ID.fullmatch(id) else None
            return await read(t, caller, query) if t else v.NO_SUCH_TOURNAMENT

        return handle

    async def view(self, t: Tournament, caller: Caller, query: Query) -> v.TournamentView:
        you = t.by_key.get(caller.key or "")
        if not (t.ended_at or (you and t.rounds)):
            return view_for(t, caller, now(), None, None)
        ranking = await self._rankings.of(t, query.at_least)
        standing = ranking.of.get(you.id) if you else None
        return view_for(t, caller, now(), standing, ranking.champion)

    async def standings(self, t: Tournament, caller: Caller, query: Query) -> v.StandingsPage:
        ranking = await self._rankings.of(t, query.at_least)
        whole, find = ranking.standings, name_key(query.find)
        found = [
            x for x in whole.rows if (who := t.entrants.get(x.entrant)) and find in who.name_key
        ]
        rows = _page(await _in_order(found, query), query, lambda row: row)
        champion = ranking.champion.name if ranking.champion else None
        return v.StandingsPage(
            ranking.number, len(found), rows, whole.final, whole.tables_playing, champion
        )

    async def tables(self, t: Tournament, caller: Caller, query: Query) -> v.TablesPage | Refused:
        only = t.by_game.get(query.game or "")
        if query.game and not only:
            return Refused(Reason.NO_SUCH_GAME, "That game is no table of this tournament.")
        number = only.round if only else query.round
        round = t.round(len(t.rounds) if number is None else number)
        if round is None:
            return Refused(Reason.WRONG_ROUND, "That round has not been seated.")
        running, find = self._director.runners.get(t.id), name_key(query.find)
        tables = running.tables if running and running.round is round else {}

        def live(table: SeatedTable) -> tuple[Scoresheet | None, str | None]:
            runner = tables.get(table.number) if table.scores is None else None
            return (runner.sheet, runner.trouble) if runner else (None, None)

        found = [
            table
            for table in ([only] if only else round.tables)
            if find == str(table.number)
            or any(find in t.entrants[id].name_key for id in table.entrants)
        ]
        if query.slow_first:
            found.sort(key=lambda table: slowness(table, *live(table)))
        rows = _page(found, query, lambda table: table_view(t, table, *live(table)))
        byes = tuple(t.entrants[id].name for id in round.seating.byes)
        return v.TablesPage(t.number, len(found), rows, round.number, byes, round.stage)

    async def entrants(
        self, t: Tournament, caller: Caller, query: Query
    ) -> v.EntrantsPage | Refused:
        if not t.is_organiser(caller):
            return NOT_ORGANISER
        standings = (await self._rankings.of(t, query.at_least)).of if t.rounds else {}
        found = [x for x in await _in_order(_found(t, query), query) if x.id in t.entrants]

        def row(x: Entrant) -> v.EntrantView:
            view = entrant_view(t, x, standings.get(x.id))
            return replace(view, same_address=len(t.signed_up_since(x)))

        return v.EntrantsPage(t.number, len(found), _page(found, query, row))

    async def links(self, t: Tournament, caller: Caller, query: Query) -> v.LinksPage | Refused:
        if not t.is_organiser(caller):
            return NOT_ORGANISER
        secret = await links_secret(self._nc)
        found = [entrant for entrant in _found(t, query) if entrant.key]
        rows = _page(found, query, lambda x: v.Link(x.name, token_of(secret, t, x), x.details))
        return v.LinksPage(t.number, len(found), rows)

    async def _current(self, id: str, at_least: int | None) -> Tournament | None:
        # A replica in use is between commits, never in the middle of one.
        known = self._director.in_memory.get(id)
        if known and known.state and at_least is not None and at_least <= known.number:
            return known.state
        async with self._director.open(id) as held:
            await held.catch_up()
            return held.state


def _found(t: Tournament, query: Query) -> list[Entrant]:
    """Whoever has exactly that name comes first."""
    find = name_key(query.find)
    found = [entrant for entrant in t.entrants.values() if find in entrant.name_key]
    return sorted(found, key=lambda entrant: entrant.name_key != find)


async def _in_order(rows: list[N], query: Query) -> list[N]:
    if not query.by_name:
        return rows
    return await asyncio.to_thread(lambda: sorted(rows, key=lambda row: collated(row.name)))


def _page(found: Sequence[T], query: Query, row_of: Callable[[T], R]) -> tuple[R, ...]:
    rows, size = [], 0
    for item in found[query.offset :][: query.limit]:
        rows.append(row_of(item))
        if (size := size + len(json.encode(rows[-1]))) > _PAGE_BYTES:
            break
    return tuple(rows)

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
from dixit_schemas.tournament_results import EntrantId, Standing
from dixit_tournament.command_handler import identify
from dixit_tournament.director import Director
from dixit_tournament.rules.decide import NOT_ORGANISER
from dixit_tournament.rules.links import slip_code, token_of
from dixit_tournament.rules.scoresheet import Scoresheet
from dixit_tournament.rules.state import Caller, DrawnRound, Entrant, SeatedTable, Tournament
from dixit_tournament.rules.views import drawn_table, entrant_view, slowness, table_view, view_for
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
        secret = await links_secret(self._nc) if t.is_organiser(caller) else None
        if t.draw and not query.game and query.round == t.draw.number:
            page: v.TablesPage | Refused = _drawn_tables(t, t.draw, query)
        else:
            page = self._seated_tables(t, caller, query)
        if secret is None or isinstance(page, Refused):
            return page
        rows = (
            replace(row, slip=slip_code(secret, t, page.round, row.table)) if row.in_person else row
            for row in page.rows
        )
        return replace(page, rows=tuple(rows))

    def _seated_tables(self, t: Tournament, caller: Caller, query: Query) -> v.TablesPage | Refused:
        only = t.by_game.get(query.game or "")
        if query.game and not only:
            return Refused(Reason.NO_SUCH_GAME, "That game is no table of this tournament.")
        number = only.round if only else query.round
        round = t.round(len(t.rounds) if number is None else number)
        if round is None:
            return Refused(Reason.WRONG_ROUND, "That round has not been seated.")
        running = self._director.runners.get(t.id)
        tables = running.tables if running and running.round is round else {}

        def live(table: SeatedTable) -> tuple[Scoresheet | None, Refused | None]:
            runner = tables.get(table.number) if table.scores is None else None
            return (runner.sheet, runner.trouble) if runner else (None, None)

        wanted = [only] if only else round.tables
        found = [table for table in wanted if _is_found(t, query, table.number, table.entrants)]
        if query.slow_first:
            found.sort(key=lambda table: slowness(table, *live(table)))
        rows = _page(found, query, lambda table: table_view(t, table, *live(table), caller.key))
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
            return replace(view, same_address=len(t.signed_up_since(x)), member=x.member)

        return v.EntrantsPage(t.number, len(found), _page(found, query, row))

    async def links(self, t: Tournament, caller: Caller, query: Query) -> v.LinksPage | Refused:
        if not t.is_organiser(caller):
            return NOT_ORGANISER
        secret = await links_secret(self._nc)
        found = [entrant for entrant in _found(t, query) if entrant.key]
        rows = _page(found, query, lambda x: v.Link(x.name, token_of(secret, t, x), x.details))
        return v.LinksPage(t.number, len(found), rows)

    async def history(self, t: Tournament, caller: Caller, query: Query) -> v.HistoryPage | Refused:
        if not t.is_organiser(caller):
            return NOT_ORGANISER
        found, find = t.history[::-1], name_key(query.find)
        if find:
            found = await asyncio.to_thread(lambda: [x for x in found if _names(x, find)])
        return v.HistoryPage(t.number, len(found), _page(found, query, lambda act: act))

    async def _current(self, id: str, at_least: int | None) -> Tournament | None:
        # A replica in use is between commits, never in the middle of one.
        known = self._director.in_memory.get(id)
        if known and known.state and at_least is not None and at_least <= known.number:
            return known.state
        async with self._director.open(id) as held:
            await held.catch_up()
            return held.state


def _drawn_tables(t: Tournament, draw: DrawnRound, query: Query) -> v.TablesPage:
    found = [n for n, ids in enumerate(draw.seating.tables, 1) if _is_found(t, query, n, ids)]
    rows = _page(found, query, lambda number: drawn_table(t, draw, number))
    byes = tuple(t.entrants[id].name for id in draw.seating.byes)
    return v.TablesPage(t.number, len(found), rows, draw.number, byes, draw.stage)


def _is_found(t: Tournament, query: Query, number: int, ids: Sequence[EntrantId]) -> bool:
    if query.table not in (None, number):
        return False
    find = name_key(query.find)
    return find == str(number) or any(find in t.entrants[id].name_key for id in ids)


def _names(act: v.Act, find: str) -> bool:
    return any(find in name_key(name) for name in (act.by or "", *act.names))


def _found(t: Tournament, query: Query) -> list[Entrant]:
    """Whoever has exactly that name comes first."""
    find = name_key(query.find)
    found = [entrant for entrant in t.entrants.values() if find in entrant.name_key]
    if query.held:
        found = [entrant for entrant in found if entrant.gone in ("pending", "waiting")]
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

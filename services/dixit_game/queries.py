"""Answering requests for views, history and lists."""

from contextlib import aclosing

from msgspec import Raw

from dixit_bus.store.index import Shelf
from dixit_bus.store.last_restore import last_restore
from dixit_game import feed
from dixit_game.callers import identify
from dixit_game.referee import LiveGame, Referee
from dixit_game.rules.views import view_for
from dixit_schemas.ids import GAME_ID, GameId
from dixit_schemas.listing import GamesPage, GameSummary, IndexEntry
from dixit_schemas.public import EventPage
from dixit_schemas.replies import NO_SUCH_GAME, Reason, Refused, try_again
from dixit_schemas.requests import EventsRequest, GamesRequest, ViewRequest
from dixit_schemas.subjects import ALL, OPERATOR, WEB
from dixit_schemas.views import View

_ENTRIES_A_PAGE = 1_000


async def current(referee: Referee, id: GameId, at_least: int | None = None) -> LiveGame | Refused:
    """The game as the log has it now, or as of some event from `at_least` on."""
    if not GAME_ID.fullmatch(id):
        return NO_SUCH_GAME
    known = referee.in_memory.get(id)
    # A game in use is between commits, never in the middle of one.
    if known and known.state and at_least and at_least <= known.number and not known.incomplete:
        return known.state
    async with referee.open(id) as held:
        await held.catch_up()
        if held.incomplete:
            return try_again("This game is being copied.")
        return held.state or NO_SUCH_GAME


class Reader:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    async def view(self, adapter: str, id: GameId, request: ViewRequest) -> View | Refused:
        self._referee.adapters.asked(adapter)
        caller = identify(adapter, request.token, request.seat)
        if isinstance(caller, Refused):
            return caller
        table = await current(self._referee, id, request.at_least)
        if isinstance(table, Refused):
            return table
        return view_for(table.game, len(table.history), caller)

    async def events(
        self, adapter: str, id: GameId, request: EventsRequest
    ) -> EventPage[Raw] | Refused:
        self._referee.adapters.asked(adapter)
        table = await current(self._referee, id)
        return table if isinstance(table, Refused) else feed.page(table, request.after, adapter)

    async def games(self, adapter: str, _: str, request: GamesRequest) -> GamesPage | Refused:
        if adapter == WEB:
            return Refused(Reason.FORBIDDEN, "Listing games needs an adapter's credentials.")
        name, _, start = (request.cursor or "live:1").partition(":")
        shelf: Shelf = "live" if name == "live" else "over"
        games, seen = [], 0
        restored = None if request.cursor else await last_restore(self._referee.nc)
        first = request.ended_since if request.cursor == "over:1" else None
        async with aclosing(self._referee.index.scan(shelf, first or int(start))) as entries:
            async for following, entry in entries:
                if _is_listed(entry, adapter, request):
                    games.append(_summary(entry, adapter))
                if (seen := seen + 1) == _ENTRIES_A_PAGE:
                    return GamesPage(tuple(games), f"{shelf}:{following}", restored)
        cursor = "over:1" if shelf == "live" and request.ended_since else None
        return GamesPage(tuple(games), cursor, restored)


def _summary(entry: IndexEntry, adapter: str) -> GameSummary:
    ref = entry.ref if entry.adapter == adapter else None
    latest = None if entry.awake else entry.published
    stamp = feed.stamp(latest, entry.updated, entry.erasures) if latest else None
    return GameSummary(entry.game, entry.state, entry.created, entry.updated, ref, latest, stamp)


def _is_listed(entry: IndexEntry, adapter: str, request: GamesRequest) -> bool:
    since = request.ended_since
    in_time = entry.state != "ended" or (since is not None and entry.updated >= since)
    return in_time and (adapter in (OPERATOR, ALL) or adapter in entry.adapters)

"""The tables of a round in play. Each has a runner, who opens, directs and reports it.

A runner keeps nothing that it cannot learn again from the tournament's log and the game's history.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from functools import partial

import structlog

from dixit_bus.runtime.rate_limits import Rates
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Bookmark, Client, Event, Place, RefusedError
from dixit_schemas.ids import GameId
from dixit_schemas.public import EventPage
from dixit_schemas.replies import Reason, Refused, refuse
from dixit_schemas.tournament_events import TableFinished, TableOpened
from dixit_tournament.passing_on import announce
from dixit_tournament.rules.orders import must_stop, opening, orders, to_announce
from dixit_tournament.rules.scoresheet import Scoresheet
from dixit_tournament.rules.state import SeatedTable, Tournament

# Thousands of tables at once would fill the game service's queue ahead of people's moves.
_CALLS_AT_ONCE = 32
_RETRY_SECONDS = 1
_TROUBLE_SECONDS = 10
_UNREACHABLE = (Reason.NO_SUCH_GAME, Reason.UNREADABLE, Reason.INTERNAL)
_FAILED = Refused(Reason.INTERNAL, "The host failed on this table. Tell the operator.")
_TOO_MANY_TABLES = refuse(
    Reason.HOST_FULL,
    "This table waits its turn to open. A round that the host's operator starts opens all at once.",
    "waits_its_turn",
)
_log = structlog.get_logger()


class SharedByTables:
    """What the tables of all tournaments share."""

    def __init__(self, client: Client, rates: Rates) -> None:
        self.client = client
        self.rates = rates
        self.calls = asyncio.Semaphore(_CALLS_AT_ONCE)
        self.tables: dict[GameId, TableRunner] = {}
        self._rounds = 0
        self._tasks = Tasks()
        self._following: asyncio.Task[None] | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """The feed checks the whole list of games now and then, so it is followed only in need."""
        self._rounds += 1
        self._following = self._following or self._tasks.see_through(self._hear_feed)
        try:
            yield
        finally:
            self._rounds -= 1
            if not self._rounds and self._following:
                self._following.cancel()
                self._following = None

    async def _hear_feed(self) -> None:
        bookmark = Bookmark()
        async with aclosing(self.client.marked_feed(bookmark)) as feed:
            async for news in feed:
                if isinstance(news, EventPage):
                    if runner := self.tables.get(news.game):
                        runner.hear(news)
                    continue
                # The feed vouches only for its own place in a game. It has none in one that is
                # gone, or that ended just before it began.
                for game, runner in self.tables.items():
                    if runner.place != bookmark.place(game):
                        runner.doubt()


class RoundRunner:
    """`reports` wait there until they are in the log, and `notify` is called for each."""

    def __init__(
        self, shared: SharedByTables, t: Tournament, notify: Callable[[], None], connection: int
    ) -> None:
        self.shared = shared
        self.connection = connection
        self.tournament = t
        self.directed = t.directed
        self.round = t.rounds[-1]
        self.reports: list[TableOpened | TableFinished] = []
        self._notify = notify
        self.tables = {
            x.number: TableRunner(self, x)
            for x in self.round.tables
            if x.scores is None and not x.in_person
        }
        self._closed = asyncio.Event()

    async def run(self) -> None:
        async with aclosing(Tasks()) as tasks:
            for runner in self.tables.values():
                tasks.start(runner.run())
            with self.shared.in_use():
                await self._closed.wait()

    def report(self, event: TableOpened | TableFinished) -> None:
        self.reports.append(event)
        self._notify()

    def direct(self) -> None:
        t, told = self.tournament, self.directed
        self.directed = t.directed
        for number, runner in self.tables.items():
            if max(t.directed_all, self.round.tables[number - 1].keyed_at) > told:
                runner.news.set()

    def close(self) -> None:
        self._closed.set()


class TableRunner:
    def __init__(self, round: RoundRunner, table: SeatedTable) -> None:
        self.sheet = Scoresheet()
        self.place = Place()
        self.trouble: Refused | None = None
        self.news = asyncio.Event()
        self._round = round
        self._shared = round.shared
        self._t = round.tournament
        self._table = table
        self._game = table.game
        self._in_doubt = True
        self._has_turn = False
        self._given: set[object] = set()

    def hear(self, page: EventPage[Event]) -> None:
        if page.went_back:
            self.sheet, self.place = Scoresheet(), Place()
            self._given.clear()
        if self.place.leads_to(page):
            self.sheet.hear(page.events)
            self.place = Place.after(page)
        self._in_doubt |= self.place.number < page.latest
        self.news.set()

    def doubt(self) -> None:
        self._in_doubt = True
        self.news.set()

    async def run(self) -> None:
        try:
            while not await self._look():
                await self.news.wait()
            table = self._table
            scores = self.sheet.scores(table.entrants)
            self._round.report(TableFinished(table.round, table.number, scores))
        finally:
            if self._game and self._shared.tables.get(self._game) is self:
                del self._shared.tables[self._game]

    async def _look(self) -> bool:
        """True once there is no more to wait for."""
        self.news.clear()
        seconds = _TROUBLE_SECONDS
        try:
            over = await self._see_to_table()
        except RefusedError as error:
            if error.retryable:
                seconds = _RETRY_SECONDS
            elif must_stop(self._t, self._table):
                return True
            else:
                self.trouble = error.refused
        except Exception:
            _log.exception("a table cannot be followed", tournament=self._t.id, game=self._game)
            self.trouble = _FAILED
        else:
            self.trouble = None
            return over
        # An order may have it look again before the time is up.
        self._in_doubt = True
        asyncio.get_running_loop().call_later(seconds, self.doubt)
        return False

    async def _see_to_table(self) -> bool:
        table, shared = self._table, self._shared
        if self._game is None:
            self._take_turn()
            async with shared.calls:
                self._game = (await shared.client.create(opening(self._t, table), None)).game
            self._round.report(TableOpened(table.round, table.number, self._game))
        # The feed comes here before the history is read, so nothing falls between the two.
        shared.tables[self._game] = self
        while self._in_doubt:
            self._in_doubt = False
            async with shared.calls:
                self.hear(await shared.client.page_after(self._game, self.place))
        view = self.sheet.view
        assert view is not None
        if not view.ending:
            for order in list(orders(self._t, table, view)):
                await self._give(order.id, partial(shared.client.send, self._game, order, None))
            for said in to_announce(self._t, table):
                await self._give(said.number, partial(announce, shared.client, self._game, said))
        return view.ending is not None

    def _take_turn(self) -> None:
        starter = self._round.round.starter
        if starter and not self._has_turn and self._shared.rates.table(starter):
            raise RefusedError(_TOO_MANY_TABLES)
        self._has_turn = True

    async def _give(self, id: object, order: Callable[[], Awaitable[object]]) -> None:
        if id in self._given:
            return
        try:
            async with self._shared.calls:
                await order()
        except RefusedError as error:
            # Any other refusal says that the game is past needing the order.
            if error.retryable or error.code in _UNREACHABLE:
                raise
        self._given.add(id)
        self.doubt()

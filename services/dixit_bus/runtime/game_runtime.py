"""Keeping games: the log, with the index that says where each begins and which are awake."""

import asyncio
from abc import abstractmethod
from contextlib import aclosing
from typing import TypeVar

import structlog
from nats.aio.client import Client as Nats

from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.runtime.runtime import Runtime
from dixit_bus.store.game_log import GameLog
from dixit_schemas.commit import Commit
from dixit_schemas.events import GameEvent
from dixit_schemas.listing import IndexEntry

S = TypeVar("S")

_VISITS_AT_ONCE = 4
_log = structlog.get_logger()


class GameRuntime(Runtime[S, GameEvent]):
    log: GameLog

    def __init__(self, nc: Nats, neighbours: Neighbours | None = None) -> None:
        self.neighbours = neighbours or Neighbours()
        super().__init__(self.neighbours.shared_game_log(nc))
        self.neighbours.writers[self.service] = self.sharing
        self.follower.only_neighbours_write = self.neighbours.are_the_only_writers
        self.index = self.log.index

    async def load(self, loaded: LoadedStream[S, GameEvent]) -> None:
        await self.load_indexed(loaded)

    async def load_indexed(self, loaded: LoadedStream[S, GameEvent]) -> IndexEntry | None:
        if not await self.log.exists(loaded.id):
            return None
        entry = await self.index.get(loaded.id)
        loaded.first_sequence = entry.first_sequence if entry else 1
        await loaded.catch_up()
        if entry and entry.published > loaded.number > 0:
            loaded.expect_more()
            await loaded.catch_up()
        if entry and entry.published > loaded.number > 0:
            _log.error(
                "a game has lost its last events",
                game=loaded.id,
                kept=loaded.number,
                had=entry.published,
            )
        return entry

    async def resume(self) -> None:
        awake = []
        async with aclosing(self.index.scan("live")) as entries:
            async for _, entry in entries:
                if self.follower.covers(entry.game):
                    if entry.awake:
                        awake.append(entry.game)
                    else:
                        self.resume_sleeper(entry)

        async def visit_some() -> None:
            while awake:
                # One game that waits for something must not hold up the others.
                await asyncio.wait([self.tasks.start(self.visit(awake.pop()))], timeout=1)

        # Few at a time, so that a game that someone asks for does not queue behind the rest.
        await asyncio.gather(*(visit_some() for _ in range(_VISITS_AT_ONCE)))

    def resume_sleeper(self, entry: IndexEntry) -> None:
        """A game that needs nothing before its `wake_at`."""


class Worker(GameRuntime[S]):
    """A service that folds events one by one, and appends what is due from it."""

    @abstractmethod
    def evolve(self, state: S | None, event: GameEvent) -> S: ...

    def fold(self, id: str, state: S | None, commit: Commit[GameEvent]) -> S:
        for event in commit.events:
            state = self.evolve(state, event)
        assert state is not None
        return state

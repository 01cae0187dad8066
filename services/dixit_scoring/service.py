"""The scoring service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dixit_bus.clock import now
from dixit_bus.runtime.game_runtime import Worker
from dixit_bus.runtime.loaded_stream import LoadedStream
from dixit_bus.runtime.service import Service
from dixit_schemas.events import GameEvent
from dixit_scoring.tally import Tally, due, evolve, is_due


class Scorer(Worker[Tally]):
    service = "scoring"

    def evolve(self, state: Tally | None, event: GameEvent) -> Tally:
        return evolve(state, event)

    def has_work(self, state: Tally) -> bool:
        return is_due(state)

    async def work(self, loaded: LoadedStream[Tally, GameEvent], state: Tally) -> None:
        await loaded.append(self.service, due(state), now())

    def idle_limit(self, state: Tally) -> float:
        return 0 if state.turn.phase == "ended" else self.idle_seconds


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    scorer = Scorer(service.nc, service.neighbours)
    service.report_health(scorer)
    async with scorer.running():
        yield

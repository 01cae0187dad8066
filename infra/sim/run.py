"""One run, from a seed: storms of faults, and calms in which every game must go on."""

import asyncio
import hashlib
import random
import secrets
import sys
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any
from unittest.mock import patch

import structlog

from dixit_bus.jetstream import shared_syncs
from dixit_deck import service as deck_service
from infra.sim.checker import Checker
from infra.sim.faults import SUBSCRIBER, Faults
from infra.sim.host import APART, TOGETHER, TWICE_TOGETHER, Host
from infra.sim.loop import PROCESS, VirtualLoop
from infra.sim.model import Game
from infra.sim.network import Server
from infra.sim.players import Players
from infra.sim.subscriber import Subscriber

_STORMS = 6
_STORM_SECONDS = 7
# Far less than an hour, so that a deadline which a step of the clock has lengthened is caught.
_CALM_SECONDS = 240
# The client checks a silent feed once a minute.
_SETTLE_SECONDS = 70
_EPOCH = 1_800_000_000
_built_ins = cache(deck_service.built_ins)


@dataclass
class Outcome:
    """`digest` is of every step, so two runs with the same one went the same way."""

    seed: int
    violation: str | None = None
    faults: Counter[str] = field(default_factory=Counter)
    commits: int = 0
    games: int = 0
    steps: deque[str] = field(default_factory=deque)
    digest: str = ""


def simulate(seed: int, steps_kept: int | None = 40) -> Outcome:
    run = _Run(seed, steps_kept)
    with virtual_world(run.loop, seed, run.violated, lambda: run.clock_offset):
        run.loop.run(run.main())
    return run.outcome


@contextmanager
def virtual_world(
    loop: VirtualLoop, seed: int, on_error: Callable[[str], None], offset: Callable[[], float]
) -> Iterator[None]:
    """Replace what `dixit_bus.clock` and `dixit_bus.chance` read, and the client with them."""

    def hear(logger: Any, level: str, entry: Any) -> Any:
        process = PROCESS.get()
        if level in ("error", "exception") and process and not process.dead:
            on_error(f"failed: {process.name} logged {entry}")
        raise structlog.DropEvent

    processors, hooks = structlog.get_config()["processors"], sys.get_asyncgen_hooks()
    usual, chance = [*processors], random.getstate()
    with ExitStack() as stack:
        stack.enter_context(patch.object(time, "time", lambda: _EPOCH + loop.time() + offset()))
        stack.enter_context(patch.object(time, "monotonic", loop.time))
        stack.enter_context(
            patch.object(secrets, "token_bytes", lambda n=32: random.randbytes(n or 32))
        )
        stack.enter_context(patch.object(deck_service, "built_ins", _built_ins))
        # So few games would otherwise never fill a batch.
        stack.enter_context(patch.multiple(shared_syncs, AT_ONCE=1, SMALLEST_BATCH=2))
        stack.callback(random.setstate, chance)
        stack.callback(processors.__setitem__, slice(None), usual)
        stack.callback(sys.set_asyncgen_hooks, *hooks)
        random.seed(seed)
        processors[:] = [structlog.processors.format_exc_info, hear]
        # When a generator is collected is not the seed's to decide, so nothing may follow from it.
        sys.set_asyncgen_hooks(None, lambda generator: None)
        yield


class _Run:
    def __init__(self, seed: int, steps_kept: int | None) -> None:
        self.outcome = Outcome(seed, steps=deque(maxlen=steps_kept))
        self.loop = VirtualLoop(self.violated)
        self._digest = hashlib.sha256()
        self._faults: Faults | None = None
        self._over = False

    @property
    def clock_offset(self) -> float:
        return self._faults.clock_offset if self._faults else 0

    def note(self, step: str) -> None:
        if not self._over:
            self.outcome.steps.append(line := f"{self.loop.time():8.3f} {step}")
            self._digest.update(line.encode())

    def violated(self, violation: str) -> None:
        if not self._over:
            self.outcome.violation, self._over = violation, True
            self._scenario.cancel()

    async def main(self) -> None:
        chance = random.Random(f"world {self.outcome.seed}")
        server, checker = Server(chance), Checker(self.violated, self.note)
        server.store.appended, server.overhear = checker.appended, checker.overhear
        instances = (APART, APART, TOGETHER, APART, TWICE_TOGETHER)[self.outcome.seed % 5]
        host = Host(self.loop, server, chance.choice([1, 3, 20]), instances)
        self._scenario = asyncio.create_task(self._play(host, checker, chance))
        await asyncio.wait([self._scenario])
        self._over = True
        host.programs.clear()
        for name in list(host.running):
            await host.kill(name)
        if not self._scenario.cancelled():
            self._scenario.result()
        assert self._faults is not None
        self.outcome.faults, self.outcome.games = self._faults.counts, len(checker.games)
        self.outcome.commits = sum(
            len(stream.messages)
            for stream in server.store.streams.values()
            if stream.config["subjects"][0].startswith("dixit.log")
        )
        self.outcome.digest = self._digest.hexdigest()[:16]

    async def _play(self, host: Host, checker: Checker, chance: random.Random) -> None:
        players, subscriber = Players(checker, chance), Subscriber()
        host.programs |= {"players": players.play, SUBSCRIBER: subscriber.follow}
        self._faults = Faults(host, checker, chance, self.note)
        for name in host.programs:
            if name != "players":
                host.start(name)
        await asyncio.sleep(1)
        host.start("players")

        def held_up(games: list[tuple[Game, int]]) -> Iterator[str]:
            for game, number in games:
                if game.awaits_a_service and len(game.events) == number:
                    yield f"no service has acted on event {number} of {game.id}"

        def unfinished() -> Iterator[str]:
            if not players.are_seated:
                yield "a game or the tournament was never created"
            for log in checker.unfinished():
                yield f"{log.id} has not ended; its last event is {log.events[-1][0]}"

        def in_memory() -> Iterator[str]:
            for name, service in host.services.items():
                if (runtime := service.runtime) and runtime.in_memory:
                    yield f"{name} still holds {list(runtime.in_memory)}"

        for _ in range(_STORMS):
            await self._faults.rage(_STORM_SECONDS)
            self.note("the faults stop")
            games = [(game, len(game.events)) for game in checker.games.values()]
            await self._wait_out("stuck", partial(held_up, games), _CALM_SECONDS)
        players.unruly = False
        await self._wait_out("stuck", unfinished, _CALM_SECONDS)
        checker.check_results()
        await self._wait_out(
            "subscriber", lambda: subscriber.differences(checker.games), _SETTLE_SECONDS
        )
        await self._wait_out("memory", in_memory, _SETTLE_SECONDS)

    async def _wait_out(
        self, kind: str, problems: Callable[[], Iterator[str]], seconds: int
    ) -> None:
        give_up = self.loop.time() + seconds
        while problem := next(problems(), None):
            if self.loop.time() > give_up:
                return self.violated(f"{kind}: {problem}")
            await asyncio.sleep(1)
        return None

"""What goes wrong: to single messages, to processes, to the store and to the clock."""

import asyncio
import math
from collections import Counter
from collections.abc import Callable
from random import Random

from dixit_bus.store import layout
from infra.sim.checker import Checker
from infra.sim.host import GATEWAY, Host
from infra.sim.network import Fate, Kind
from infra.sim.store import Answer, Stream

SUBSCRIBER = "subscriber"

# A deposed leader answers for this long at most, and elections are further apart than this.
_STALE_SECONDS = 2
_BETWEEN_ELECTIONS = 9
# A commit that was decided in good faith can be this late: frozen, and then on a stalled line.
_LONGEST_HOLD_UP = 13
_FATES: dict[Kind, dict[str, Fate]] = {
    "append": {"append lost": (0, 0)},
    "ack": {"ack lost": (0, 0), "ack delayed": (1, 1), "ack delayed past its timeout": (1, 4)},
    "delivery": {"delivery dropped": (0, 0), "delivery repeated": (2, 0)},
    "request": {"request dropped": (0, 0), "request repeated": (2, 0)},
}


class Faults:
    """Each storm draws its own mixture, so that a rare fault is not always drowned by the rest."""

    def __init__(
        self, host: Host, checker: Checker, chance: Random, note: Callable[[str], None]
    ) -> None:
        self.counts = Counter[str]()
        self.clock_offset = 0.0
        self._host, self._checker, self._chance, self._note = host, checker, chance, note
        self._store = host.server.store
        self._loop = asyncio.get_running_loop()
        self._message_rate = 0.0
        self._backup = self._store.backup()
        self._old_leader: dict[str, Stream] = {}
        self._elected = -math.inf
        self._gateway_out = math.inf, math.inf
        checker.gateway_is_out = self._gateway_is_out

    async def rage(self, seconds: float) -> None:
        chance, server, end = self._chance, self._host.server, self._loop.time() + seconds
        faults = {
            self._crash: 6,
            self._crash_both: 2,
            self._freeze: 4,
            self._cut: 3,
            self._stall: 3,
            self._elect: 8,
            self._freeze_gateway: 1,
            self._step_clock: 1,
            self._restart_server: 0.5,
            self._restore: 0.5,
        }
        weights = [weight * chance.choice([0, 1, 1, 2]) + 0.01 for weight in faults.values()]
        self._message_rate = chance.choice([0, 0.003, 0.01, 0.04])
        between = chance.choice([0.5, 1, 2])
        calm, server.fate, self._store.read_from = server.fate, self._fate, self._read_from
        while self._loop.time() < end:
            await asyncio.sleep(chance.expovariate(1 / between))
            if chance.random() < 0.15:
                self._backup = self._store.backup()
            await chance.choices(list(faults), weights)[0]()
        server.fate = calm

    def _count(self, fault: str, detail: object = "") -> None:
        self.counts[fault] += 1
        self._note(f"FAULT {fault} {detail}")

    def _fate(self, kind: Kind, subject: str) -> Fate:
        if self._chance.random() >= self._message_rate:
            return 1, 0
        fault, fate = self._chance.choice(list(_FATES[kind].items()))
        self._count(fault, subject)
        return fate

    def _victim(self) -> str | None:
        instances = self._host.instances
        name = self._chance.choice([*instances, *instances[:2], SUBSCRIBER])
        running = self._host.running.get(name)
        return name if running and not running.process.frozen else None

    async def _kill(self, name: str, seconds: float) -> None:
        if name in self._host.running:
            await self._host.kill(name)
            self._loop.call_later(seconds, self._host.start, name)

    async def _crash(self) -> None:
        if name := self._victim():
            self._count("crash", name)
            await self._kill(name, self._chance.uniform(0.05, 4))

    async def _crash_both(self) -> None:
        service = self._chance.choice(self._host.instances).partition("-")[0]
        self._count("crash of both instances", service)
        for n in (1, 2):
            await self._kill(f"{service}-{n}", self._chance.uniform(0.05, 4))

    async def _freeze(self) -> None:
        if name := self._victim():
            self._count("freeze", f"{name} for {(seconds := self._chance.uniform(0.2, 8)):.1f} s")
            self._host.freeze(name, seconds)

    async def _cut(self) -> None:
        if name := self._victim():
            self._count("connection cut", name)
            self._host.running[name].cut(self._chance.uniform(0.25, 4))

    async def _stall(self) -> None:
        if name := self._victim():
            self._count("connection stalled", name)
            self._host.running[name].stall(self._chance.uniform(0.5, 5))

    async def _freeze_gateway(self) -> None:
        if not self._host.running[GATEWAY].process.frozen:
            self._count("gateway frozen")
            seconds = self._chance.uniform(3, 2 * _LONGEST_HOLD_UP)
            self._gateway_out = self._loop.time(), self._loop.time() + seconds
            self._host.freeze(GATEWAY, seconds)

    def _gateway_is_out(self) -> bool:
        began, ends = self._gateway_out
        return began + _LONGEST_HOLD_UP < self._loop.time() < ends

    async def _step_clock(self) -> None:
        seconds = self._chance.choice([-3600, -3600, -10, 10, 3600])
        self._count("clock stepped", seconds)
        self.clock_offset += seconds

    async def _elect(self) -> None:
        if self._loop.time() - self._elected > _BETWEEN_ELECTIONS:
            self._note("a leader is deposed")
            self._elected, self._old_leader = self._loop.time(), self._store.backup()

    def _read_from(self, name: str, asked: Answer) -> Stream:
        stream, old = self._store.streams[name], self._old_leader.get(name)
        recent = self._loop.time() - self._elected < _STALE_SECONDS
        if not (old and recent and old.last_sequence != stream.last_sequence):
            return stream
        if name == layout.ROLL or self._chance.random() < 0.3:
            return stream
        self._count("stale read", asked)
        self._checker.read_stale(asked.get("last_by_subj", ""))
        return old

    async def _restart_server(self, backup: dict[str, Stream] | None = None) -> None:
        self._count("older store restored" if backup else "server restarted")
        down = self._chance.uniform(0.3, 3)
        for connection in self._host.server.connections:
            connection.cut(down + self._chance.uniform(0, 0.5))
        self._store.restart(backup)
        self._old_leader = {}

    async def _restore(self) -> None:
        await self._restart_server(self._backup)
        logs = (self._store.streams[name] for name in (layout.GAMES, layout.TOURNAMENTS))
        self._checker.restored((m.subject, m.data) for log in logs for m in log.messages.values())
        if self._chance.random() < 0.3:
            for name in self._host.instances:
                await self._kill(name, self._chance.uniform(3, 4))

"""The faults: kill -9, pauses and cut connections, all within the cluster that this run started."""

import asyncio
import random
import signal
import time
from collections import Counter
from contextlib import suppress
from typing import Any

import nats.errors
from msgspec import json
from nats.aio.client import Client as Nats

from dixit_bus.store import layout
from dixit_cli.supervisor.children import Child
from infra.cluster.local import Cluster

# Drawn without replacement, so that a short run meets every kind.
_KINDS = (
    *("kill game", "kill leader", "pause game", "cut connections", "kill gateway", "kill deck"),
    *("pause leader", "kill scoring", "pause other", "kill node", "kill other", "cut connections"),
    *("kill tournament", "pause node"),
)


class Faults:
    def __init__(self, cluster: Cluster, nc: Nats, admin: Nats, seed: int) -> None:
        self.made = Counter[str]()
        self._cluster, self._nc, self._admin = cluster, nc, admin
        self._chance = random.Random(seed)

    async def make(self, count: int) -> None:
        """Faults overlap, but only one node is down at a time: the other two are the quorum."""
        kinds: list[str] = []
        while len(kinds) < count:
            kinds += self._chance.sample(_KINDS, len(_KINDS)) if kinds else _KINDS
        async with asyncio.TaskGroup() as group:
            for kind in kinds[:count]:
                await asyncio.sleep(self._chance.uniform(1.5, 3.5))
                how, what = kind.split()
                if how == "cut":
                    await self._cut()
                elif how == "kill":
                    (await self._victim(what)).signal(signal.SIGKILL)
                else:
                    pause = self._pause(await self._victim(what), self._chance.uniform(1, 6))
                    paused = group.create_task(pause)
                    if what in ("leader", "node"):
                        await paused
                self.made[kind] += 1

    async def _victim(self, what: str) -> Child:
        if what in ("leader", "node"):
            leader = await self._leader_of_a_whole_cluster()
            others = sorted(self._cluster.nodes.keys() - {leader})
            return self._cluster.nodes[leader if what == "leader" else self._chance.choice(others)]
        names = [name for name in self._cluster.services if what in ("other", name[:-2])]
        victim = self._cluster.services[self._chance.choice(names)]
        while not victim.alive:
            await asyncio.sleep(0.1)
        return victim

    async def _pause(self, victim: Child, seconds: float) -> None:
        victim.signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(seconds)
        finally:
            victim.signal(signal.SIGCONT)

    async def _cut(self) -> None:
        """Have a node drop about half of the services' and the players' connections."""
        cut = 0
        while not cut:
            await asyncio.sleep(0.1)
            with suppress(nats.errors.Error):
                found = await self._ask(self._admin, "$SYS.REQ.SERVER.PING.CONNZ", {"acc": "HOST"})
                kick = f"$SYS.REQ.SERVER.{found['server']['id']}.KICK"
                for connection in (found["data"].get("connections") or ())[::2]:
                    answer = await self._ask(self._admin, kick, {"cid": connection["cid"]})
                    cut += "error" not in answer

    async def _leader_of_a_whole_cluster(self) -> str:
        give_up = time.monotonic() + 90
        while time.monotonic() < give_up:
            with suppress(nats.errors.Error):
                info = await self._ask(self._nc, f"$JS.API.STREAM.INFO.{layout.GAMES}", {})
                group = info.get("cluster", {})
                followers = [one for one in group.get("replicas", ()) if one["active"] < 2 * 10**9]
                if group.get("leader") and sum(one["current"] for one in followers) == 2:
                    return str(group["leader"])
            await asyncio.sleep(0.2)
        raise TimeoutError("the cluster did not heal")

    async def _ask(self, nc: Nats, subject: str, request: dict[str, Any]) -> Any:
        return json.decode((await nc.request(subject, json.encode(request), 2)).data)

"""The faults: all within the cluster that this run started.

A process is killed with -9 or paused, or its connections are cut. A node also has its disk filled
or its store wiped. It is isolated from the other two nodes, or split from one, or loses only the
packets that it sends them (mute) or that they send it (deafen).
"""

import asyncio
import random
import shutil
import signal
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import nats.errors
from msgspec import json
from nats.aio.client import Client as Nats

from dixit_bus.store import layout
from dixit_cli.supervisor.children import Child
from infra.cluster.local import Cluster

# The first round goes in this order, and later ones are shuffled, so a short run meets many kinds.
KINDS = (
    *("kill game", "wipe leader", "pause game", "cut connections", "kill gateway", "kill deck"),
    *("isolate leader", "kill scoring", "pause other", "kill leader", "kill other", "fill leader"),
    *("kill tournament", "pause leader", "mute leader", "kill node", "deafen leader", "pause node"),
    *("split leader", "cut connections", "isolate node", "fill node", "mute node", "wipe node"),
    "deafen node",
)
_PARTITIONS = ("isolate", "mute", "deafen", "split")
NEED_MACHINES = (*_PARTITIONS, "fill")
# An election takes 4 to 9 seconds, and a leader that is cut off steps down after 10 to 20.
_PARTITION_SECONDS = 3, 20
_FULL_SECONDS = 3, 8


class Faults:
    def __init__(
        self, cluster: Cluster, nc: Nats, admin: Nats, seed: int, kinds: Sequence[str]
    ) -> None:
        self.made = Counter[str]()
        self._cluster, self._nc, self._admin = cluster, nc, admin
        self._chance = random.Random(seed)
        self._has_partitioned = False
        left_out = () if cluster.machines else NEED_MACHINES
        self._kinds = [kind for kind in kinds if kind.split()[0] not in left_out]
        if not self._kinds:
            raise ValueError("None of those faults can be made on this machine.")

    async def make(self, count: int, minutes: float) -> None:
        """Faults overlap, but only one node has one at a time: the other two are the quorum."""
        end, on_a_node = time.monotonic() + 60 * minutes, None
        async with asyncio.TaskGroup() as group:
            for kind in self._drawn():
                if self.made.total() >= count and time.monotonic() >= end:
                    break
                await asyncio.sleep(self._chance.uniform(1.5, 3.5))
                how, what = kind.split()
                if how == "cut":
                    await self._cut()
                else:
                    if what in ("leader", "node") and on_a_node:
                        await on_a_node
                    victim = await self._victim(what)
                    print(f"{time.strftime('%X')} {kind}: {victim.name}", flush=True)
                    chance = random.Random(self._chance.random())
                    fault = group.create_task(self._harm(how, victim, chance))
                    on_a_node = fault if what in ("leader", "node") else on_a_node
                self.made[kind] += 1

    def _drawn(self) -> Iterator[str]:
        yield from self._kinds
        while True:
            yield from self._chance.sample(self._kinds, len(self._kinds))

    async def _harm(self, how: str, victim: Child, chance: random.Random) -> None:
        if how == "kill":
            async with self._cluster.stopped(victim, signal.SIGKILL):
                pass
        elif how == "pause":
            await self._pause(victim, chance.uniform(1, 6))
        elif how == "wipe":
            async with self._cluster.stopped(victim, signal.SIGKILL):
                shutil.rmtree(self._cluster.folder / victim.name / "jetstream")
        elif how == "fill":
            await self._fill(victim, chance.uniform(*_FULL_SECONDS))
        else:
            # The first is brief, to keep a short run short.
            seconds = chance.uniform(*_PARTITION_SECONDS) if self._has_partitioned else 5
            self._has_partitioned = True
            await self._partition(how, victim.name, seconds)

    async def _partition(self, how: str, node: str, seconds: float) -> None:
        others = sorted(self._cluster.nodes.keys() - {node})
        out, back = [(node, other) for other in others], [(other, node) for other in others]
        ways = {"isolate": out + back, "mute": out, "deafen": back, "split": [out[0], back[0]]}
        assert self._cluster.machines
        with self._cluster.machines.dropping(ways[how]):
            await asyncio.sleep(seconds)

    async def _fill(self, node: Child, seconds: float) -> None:
        """Afterwards, as the runbook says: NATS does not use the disk again until a restart."""
        assert self._cluster.machines
        with self._cluster.machines.full(node.name):
            await asyncio.sleep(seconds)
        async with self._cluster.stopped(node, signal.SIGTERM):
            pass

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
        await self._cluster.until_whole()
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

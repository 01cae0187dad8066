"""Dividing the partitions among the instances of a service.

Nothing rests on the instances agreeing. Two that both take a partition only do some work twice.
"""

import asyncio
import hashlib
from collections.abc import Callable, Collection, Coroutine
from contextlib import aclosing
from typing import Any

from dixit_bus.chance import random_hex
from dixit_bus.cluster.membership import Membership
from dixit_bus.errors import Unavailable
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store.log import PARTITIONS, partition

_RENEW_SECONDS = 0.5


def owners_among(instances: Collection[str]) -> list[str]:
    """Rendezvous hashing: an instance that comes or goes moves only its own share."""
    return [
        max(instances, key=lambda one: hashlib.sha256(f"{one}.{part}".encode()).digest())
        for part in range(PARTITIONS)
    ]


class Sharing:
    def __init__(self, membership: Membership) -> None:
        self.instance = random_hex(4)
        self._membership = membership
        self._instances = self._last_present = {self.instance}
        self._owners = owners_among(self._instances)

    @property
    def mine(self) -> frozenset[int]:
        return frozenset(part for part, one in enumerate(self._owners) if one == self.instance)

    @property
    def alone(self) -> bool:
        return len(self._instances) == 1

    def other_owner(self, id: str) -> str | None:
        """The instance that should answer for this game, unless it is this one."""
        if self.alone:
            return None
        owner = self._owners[partition(id)]
        return None if owner == self.instance else owner

    async def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Stay a member, and start the work afresh whenever this instance's share changes."""
        await self._renew()
        while True:
            async with aclosing(Tasks()) as working:
                working.see_through(work)
                changed = False
                while not changed:
                    await asyncio.sleep(_RENEW_SECONDS)
                    changed = await self._renew()

    async def _renew(self) -> bool:
        """True if the instances have changed."""
        try:
            present = await self._membership.sign(self.instance)
        except Unavailable:
            return False
        # After an election every entry has expired, so one missing entry is no absence.
        others = sorted((present | self._last_present) - {self.instance})
        self._last_present = present
        gone = await asyncio.gather(*map(self._membership.has_hung_up, others))
        instances = {
            self.instance,
            *(one for one, left in zip(others, gone, strict=True) if not left),
        }
        if instances == self._instances:
            return False
        self._instances, self._owners = instances, owners_among(instances)
        return True

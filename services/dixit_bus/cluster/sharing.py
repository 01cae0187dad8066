"""Dividing the partitions among the instances of a service.

JetStream keeps the roll: an instance's entry expires unless it is renewed. Nothing rests on the
instances agreeing. Two that both take a partition only do some work twice.
"""

import asyncio
import hashlib
import secrets
from collections.abc import Callable, Collection, Coroutine
from contextlib import aclosing, suppress
from typing import Any, Protocol

import nats.errors
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.requests import request
from dixit_bus.jetstream.stream import Stream
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store import layout
from dixit_bus.store.log import PARTITIONS, partition

_RENEW_SECONDS = 0.5


def owners_among(instances: Collection[str]) -> list[str]:
    """Rendezvous hashing: an instance that comes or goes moves only its own share."""
    return [
        max(instances, key=lambda one: hashlib.sha256(f"{one}.{part}".encode()).digest())
        for part in range(PARTITIONS)
    ]


def direct_subject(service: str, instance: str, rest: str) -> str:
    return f"dixit.instance.{service}.{instance}.{rest}"


class Membership(Protocol):
    async def sign(self, instance: str) -> set[str]:
        """Renew that instance's entry, and return all that have one. May raise `Unavailable`."""

    async def has_hung_up(self, instance: str) -> bool:
        """Whether it is known to be gone, although its entry has yet to expire."""


class StreamMembership:
    def __init__(self, nc: Nats, service: str) -> None:
        self._nc = nc
        self._service = service
        self._stream = Stream(nc, layout.ROLL)

    async def sign(self, instance: str) -> set[str]:
        await self._stream.append(f"dixit.roll.{self._service}.{instance}", b"")
        return await self.present()

    async def present(self) -> set[str]:
        listed = await self._stream.subjects(f"dixit.roll.{self._service}.*")
        return {subject.rpartition(".")[2] for subject in listed}

    async def answer_pings(self, instance: str) -> None:
        async def answer(message: Msg) -> None:
            if message.reply.startswith("_INBOX"):
                await message.respond(b"")

        pings = await self._nc.subscribe(direct_subject(self._service, instance, "ping"), cb=answer)
        try:
            await asyncio.Event().wait()
        finally:
            with suppress(nats.errors.Error):
                await pings.unsubscribe()

    async def has_hung_up(self, instance: str) -> bool:
        """NATS knows at once when a process dies. Only a frozen one needs its entry to expire."""
        with suppress(nats.errors.Error):
            try:
                await request(self._nc, direct_subject(self._service, instance, "ping"), b"", 0.2)
            except nats.errors.NoRespondersError:
                return True
        return False


class Sharing:
    def __init__(self, roll: Membership) -> None:
        self.instance = secrets.token_hex(4)
        self._roll = roll
        self._instances = self._last_roll = {self.instance}
        self._owners = owners_among(self._instances)

    @property
    def mine(self) -> frozenset[int]:
        return frozenset(part for part, one in enumerate(self._owners) if one == self.instance)

    def other_owner(self, id: str) -> str | None:
        """The instance that should answer for this game, unless it is this one."""
        if len(self._instances) == 1:
            return None
        owner = self._owners[partition(id)]
        return None if owner == self.instance else owner

    async def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Stay on the roll, and start the work afresh whenever this instance's share changes."""
        await self._renew()
        while True:
            async with aclosing(Tasks()) as working:
                working.start(work())
                changed = False
                while not changed:
                    await asyncio.sleep(_RENEW_SECONDS)
                    changed = await self._renew()

    async def _renew(self) -> bool:
        """True if the instances have changed."""
        try:
            roll = await self._roll.sign(self.instance)
        except Unavailable:
            return False
        # After an election every entry has expired, so one missed roll call is no absence.
        others = list((roll | self._last_roll) - {self.instance})
        self._last_roll = roll
        gone = await asyncio.gather(*map(self._roll.has_hung_up, others))
        instances = {
            self.instance,
            *(one for one, left in zip(others, gone, strict=True) if not left),
        }
        if instances == self._instances:
            return False
        self._instances, self._owners = instances, owners_among(instances)
        return True

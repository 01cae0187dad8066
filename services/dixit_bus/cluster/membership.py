"""Which instances of a service are running. An instance's entry expires unless it is renewed."""

import asyncio
from contextlib import suppress
from typing import Protocol

import nats.errors
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg

from dixit_bus.jetstream.pull import id_in
from dixit_bus.jetstream.requests import request
from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_schemas.commit import EDITION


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
        await self._stream.put(f"dixit.roll.{self._service}.{instance}", b"")
        return await self.present()

    async def present(self) -> set[str]:
        listed = await self._stream.subjects(f"dixit.roll.{self._service}.*")
        return {id_in(subject) for subject in listed}

    async def answer_pings(self, instance: str) -> None:
        async def answer(message: Msg) -> None:
            if message.reply.startswith("_INBOX"):
                await message.respond(b"%d" % EDITION)

        pings = await self._nc.subscribe(direct_subject(self._service, instance, "ping"), cb=answer)
        try:
            await asyncio.Event().wait()
        finally:
            with suppress(nats.errors.Error):
                await pings.unsubscribe()

    async def has_hung_up(self, instance: str) -> bool:
        """NATS knows at once when a process dies. Only a frozen one needs its entry to expire."""
        with suppress(nats.errors.Error):
            return await self.edition_of(instance) is None
        return False

    async def edition_of(self, instance: str) -> int | None:
        """None if it has hung up. Raises nats-py's errors."""
        try:
            said = await request(
                self._nc, direct_subject(self._service, instance, "ping"), b"", 0.2
            )
        except nats.errors.NoRespondersError:
            return None
        # The first edition answers with nothing.
        return int(said) if said.isdigit() else 1

"""The real services, two instances of each, as processes on the simulated server."""

import asyncio
from base64 import urlsafe_b64encode
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack
from importlib import import_module
from typing import Any, cast

from dixit_bus.jetstream.server import Server as Address
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.runtime.service import Receiver, Service
from dixit_bus.store import layout
from dixit_deck.library.packing import built_ins
from infra.sim.loop import Process, VirtualLoop
from infra.sim.network import Connection, Msg, Server

SERVICES = ("game", "deck", "scoring", "tournament")
APART = tuple(f"{service}-{n}" for service in SERVICES for n in (1, 2))
# Services with a + between them share a process, as under `up`.
TOGETHER = ("game+deck+scoring-1", "tournament-1", "tournament-2")
TWICE_TOGETHER = ("game+deck+scoring-2", *TOGETHER)
GATEWAY = "gateway"

Program = Callable[[Connection], Coroutine[Any, Any, None]]


class _SimulatedService(Service):
    def __init__(self, name: str, connection: Connection, neighbours: Neighbours) -> None:
        super().__init__(name, Address("simulated"), neighbours=neighbours)
        self.nc = cast(Any, connection)
        self.listening: list[tuple[str, str, Receiver]] = []

    def listen(self, subject: str, queue: str, receive: Receiver) -> None:
        self.listening.append((subject, queue, receive))


class Host:
    """`programs` are what can be started, by name. `instances` are those that run services."""

    def __init__(
        self,
        loop: VirtualLoop,
        server: Server,
        idle_seconds: float,
        instances: Sequence[str] = APART,
    ) -> None:
        self.instances = instances
        self.server = server
        self.running: dict[str, Connection] = {}
        self.services: dict[str, Service] = {}
        self.programs: dict[str, Program] = dict.fromkeys(instances, self._serve)
        self.programs[GATEWAY] = _answer_health
        self._loop = loop
        self._idle_seconds = idle_seconds
        # The deck service would store the built-in decks' pictures, which no game here needs.
        for pack in built_ins():
            label = urlsafe_b64encode(f"deck/{pack.deck.info.id}".encode()).decode()
            server.store.streams[layout.DECKS].add(f"$O.DIXIT_DECKS.M.{label}", b'{"nuid":""}')

    def start(self, name: str) -> None:
        if name not in self.programs:
            return
        process = Process(name)
        connection = self.running[name] = self.server.connect(process)
        self._loop.create_task(self.programs[name](connection), context=process.context.copy())

    async def kill(self, name: str) -> None:
        connection = self.running.pop(name)
        connection.close()
        await self._loop.kill(connection.process)

    def freeze(self, name: str, seconds: float) -> None:
        process = self.running[name].process
        process.frozen = True
        self._loop.call_later(seconds, self._loop.thaw, process)

    async def _serve(self, connection: Connection) -> None:
        names, _, place = connection.process.name.partition("-")
        neighbours = Neighbours()
        async with AsyncExitStack() as stack:
            for name in names.split("+"):
                service = _SimulatedService(name, connection, neighbours)
                self.services[f"{name}-{place}"] = service
                await stack.enter_async_context(
                    import_module(f"dixit_{name}.service").setup(service)
                )
                assert service.runtime is not None
                service.runtime.idle_seconds = self._idle_seconds
                for subject, queue, receive in service.listening:
                    await connection.subscribe(subject, queue, cb=receive)
            await asyncio.Event().wait()


async def _answer_health(connection: Connection) -> None:
    """All that the services know of a gateway."""

    async def answer(message: Msg) -> None:
        await message.respond(b"{}")

    await connection.subscribe("dixit.api.*.health.gateway", cb=answer)
    await asyncio.Event().wait()

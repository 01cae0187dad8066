"""Running nats-server on a data folder, or on a scratch folder inside it."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.server import Server, connected
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.children import Child, wait_until
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.nats_program import NAME, Program
from dixit_cli.supervisor.ports import listens
from dixit_cli.supervisor.store import Store, scratch_store


@dataclass(frozen=True)
class Launcher:
    """Each server inherits the folder's `lock`, so that no later start meets one of them."""

    program: Program
    folder: Folder
    lock: int

    @asynccontextmanager
    async def server(
        self, folder: Folder, port: int | None = None, fsync: bool = False
    ) -> AsyncIterator[tuple[Server, Child]]:
        settled = embedded.settle(folder, port)
        config = embedded.write_config(folder, settled, fsync)
        # By default Go lets its heap double before it collects. This saves 10 MB, at little cost.
        variables = {"GOGC": os.environ.get("GOGC", "40")}
        child = Child(NAME, [self.program.path, "-c", str(config)], variables, [self.lock])
        try:
            hint = f"Its log is {folder.path / embedded.LOG}."
            # After a refused connection, nats-py would wait a quarter of a second.
            await wait_until(partial(listens, "127.0.0.1", settled.port), [child], hint)
            await wait_until(partial(embedded.lets_in, settled.server), [child], hint)
            yield settled.server, child
        finally:
            await child.stop()

    @asynccontextmanager
    async def scratch(self, name: str) -> AsyncIterator[tuple[Nats, Store]]:
        store = scratch_store(self.folder, name)
        async with self.server(store.folder) as (server, child), connected(server) as nc:
            # A second start does not see what the first saw in an older server's files.
            if child.deaths:
                raise Unavailable(f"{NAME} stopped while it was starting")
            yield nc, store

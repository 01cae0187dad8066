"""Opening a data folder's store: upgraded, mended and accounted for, before anyone uses it."""

import shutil
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from dixit_bus.jetstream.server import SYNCS_EVERYTHING, Server, connected
from dixit_bus.runtime.tasks import Tasks
from dixit_cli.supervisor import losses, upgrade
from dixit_cli.supervisor.children import Child
from dixit_cli.supervisor.erasures import Erasures
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.nats_process import Launcher
from dixit_cli.supervisor.nats_program import Program, find_program
from dixit_cli.supervisor.store import SCRATCH, Store


def program_for(folder: Folder) -> Program:
    store = Store(folder)
    from_first_release = store.streams() and not store.is_recorded
    return find_program(SYNCS_EVERYTHING if from_first_release else store.record.server)


@asynccontextmanager
async def opened(
    folder: Folder, lock: int, port: int | None, fsync: bool
) -> AsyncIterator[tuple[Server, Child]]:
    store = Store(folder)
    _clear_scratch(store)
    launcher = Launcher(program_for(folder), folder, lock)
    try:
        if upgrade.is_due(store, launcher.program):
            await upgrade.upgrade(store, launcher)
        else:
            await losses.mend_blocks(store, launcher, losses.NEWEST_BLOCKS)
    finally:
        _clear_scratch(store)
    upgrade.bar_old_release(store)
    if not store.is_recorded or store.record.server != launcher.program.version:
        store.update(server=launcher.program.version)
    if Erasures(folder).are_waiting():
        from dixit_cli.supervisor import erasing

        try:
            await erasing.carry_out(store, launcher)
        finally:
            _clear_scratch(store)

    async with launcher.server(folder, port, fsync) as (server, child), connected(server) as nc:
        await losses.account(store, nc)
        async with aclosing(Tasks()) as tasks:
            tasks.see_through(lambda: losses.note_progress(store, nc))
            tasks.start(upgrade.remove_old_stores(store))
            yield server, child


def _clear_scratch(store: Store) -> None:
    upgrade.finish_switch(store)
    shutil.rmtree(store.folder.path / SCRATCH, ignore_errors=True)

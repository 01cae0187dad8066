"""Moving what an older nats-server stored into a fresh store.

A newer server reads the old files rightly, but only once: it discards 2.9's notes of what was
purged, and after its next crash all that is back. So it reads a copy of them, and what it reads is
stored afresh. The old files are never opened, and until the switch a kill costs only time.
"""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from msgspec.structs import asdict
from nats.aio.client import Client as Nats
from rich.filesize import decimal

from dixit_bus.errors import SetupError, Unavailable
from dixit_bus.jetstream.server import SYNCS_EVERYTHING, dotted
from dixit_bus.store import layout
from dixit_cli.supervisor import losses, stream_copy
from dixit_cli.supervisor.children import say
from dixit_cli.supervisor.folder import LEAST_FREE_BYTES
from dixit_cli.supervisor.nats_process import Launcher
from dixit_cli.supervisor.nats_program import Program
from dixit_cli.supervisor.store import Store, scratch_store
from dixit_operator.whole_file import sync

# Changes the copy, before that is stored afresh.
Edit = Callable[[Store, Nats], Awaitable[None]]

_OLD, _NEW = "old", "new"
# The old store is the only way back, but it also holds games that have been deleted.
_KEEP_OLD_STORE = timedelta(days=7)
_KEPT_UNTIL = "jetstream.until-%Y%m%d-%H%M%S"
_LOOK_SECONDS = 60
# Release 0.1.0 must write a file of this name before it starts a server.
_BARRIER = "embedded.json.new"
_WHY_BARRED = b"This folder keeps dixit-host 0.1.0 out: its nats-server could ruin the games.\n"


def is_due(store: Store, program: Program) -> bool:
    older = store.record.server < SYNCS_EVERYTHING <= program.version
    return older and bool(store.streams())


async def upgrade(store: Store, launcher: Launcher) -> None:
    await copy_afresh(store, launcher, f"for nats-server {dotted(launcher.program.version)}")
    _set_aside(store)
    finish_switch(store)


async def copy_afresh(store: Store, launcher: Launcher, why: str, edit: Edit | None = None) -> None:
    """Make the fresh store, which `finish_switch` puts in place once the old one has gone."""
    size = store.size()
    needed, free = 2 * size + 2 * LEAST_FREE_BYTES, shutil.disk_usage(store.path).free
    if free < needed:
        raise SetupError(
            f"Copying the games in {store.folder.path} {why} needs "
            f"{decimal(needed)} of free space, and there is {decimal(free)}. "
            "Free some, or move the folder to a larger disk. Nothing was changed."
        )
    if store.path.stat().st_dev != store.folder.path.stat().st_dev:
        raise SetupError(
            f"The games in {store.path.parent} must be copied {why}, but are "
            "on another disk than their data folder. Put both on one. Nothing was changed."
        )
    say(f"Copying the stored games ({decimal(size)}) into a new store {why}.")
    try:
        await _copy(store, launcher, edit)
        say("Checking the copy.")
        await _check(launcher)
        _seal(launcher)
    except (Unavailable, OSError) as error:
        raise SetupError(
            f"The games in {store.folder.path} could not be copied: {error}. Nothing was changed. "
            "If it fails again, back them up with the release that stored them, and restore that."
        ) from error


async def _copy(store: Store, launcher: Launcher, edit: Edit | None) -> None:
    old = scratch_store(launcher.folder, _OLD)
    shutil.copytree(store.path, old.path)
    await losses.mend_blocks(old, launcher, losses.EVERY_BLOCK)
    async with launcher.scratch(_OLD) as (source, _), launcher.scratch(_NEW) as (target, _):
        # It refuses a later release's data, and stops chat from expiring while it is compared.
        await layout.prepare(source)
        if edit:
            await edit(old, source)
        for name in await stream_copy.stored_streams(source):
            await stream_copy.copy(source, target, name)


async def _check(launcher: Launcher) -> None:
    old, new = scratch_store(launcher.folder, _OLD), scratch_store(launcher.folder, _NEW)
    # Without its summaries, the server reads the new store as it would after a crash.
    new.forget_summaries()
    async with launcher.scratch(_OLD) as (source, _), launcher.scratch(_NEW) as (target, _):
        for name in old.streams():
            if not await stream_copy.are_alike(source, target, name):
                raise Unavailable(f"the copy of {name} differs")


def _seal(launcher: Launcher) -> None:
    """The record comes last: a new store that has one is whole."""
    old, new = scratch_store(launcher.folder, _OLD), scratch_store(launcher.folder, _NEW)
    for path in new.path.rglob("*"):
        sync(path)
    new.update(**asdict(old.record) | {"server": launcher.program.version})
    for place in new.path.parents[:3]:
        sync(place)


def _set_aside(store: Store) -> None:
    bar_old_release(store)
    kept = store.folder.path / (datetime.now(UTC) + _KEEP_OLD_STORE).strftime(_KEPT_UNTIL)
    kept.mkdir(mode=0o700, exist_ok=True)
    sync(store.path.rename(kept / store.path.name).parent)
    say(
        f"The copy is whole. The old store, deleted games included, is {kept}. "
        f"It will be removed in {_KEEP_OLD_STORE.days} days, unless you move it."
    )


async def remove_old_stores(store: Store) -> None:
    """Each when its time has come. One that the operator has renamed is theirs."""
    while kept := list(store.folder.path.glob("jetstream.until-????????-??????")):
        for old in kept:
            if old.name <= datetime.now(UTC).strftime(_KEPT_UNTIL):
                shutil.rmtree(old, ignore_errors=True)
        await asyncio.sleep(_LOOK_SECONDS)


def finish_switch(store: Store) -> None:
    """Also after a kill that came between the two moves."""
    new = scratch_store(store.folder, _NEW)
    if new.is_recorded and not store.path.exists():
        sync(new.path.rename(store.path).parent)


def bar_old_release(store: Store) -> None:
    barrier = store.folder.path / _BARRIER
    if not barrier.is_dir():
        barrier.unlink(missing_ok=True)
        store.folder.write(f"{_BARRIER}/README", _WHY_BARRED)

"""Carrying an erasure out, on a store that no server has open.

NATS keeps the bytes of what is purged or overwritten, and its erasing delete cannot reach them. So
a copy of the store is rewritten, what that then holds is stored afresh, and the fresh store takes
the old one's place. Until that switch, a kill costs only time.
"""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import json
from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_adapters.terminal.saved_seats import SavedSeat
from dixit_bus.clock import now
from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import SYNCS_EVERYTHING, dotted
from dixit_bus.store import remains
from dixit_bus.store.game_log import GameLog
from dixit_cli.supervisor import losses, upgrade
from dixit_cli.supervisor.children import say
from dixit_cli.supervisor.erasures import Erasure, Erasures, Outcome, spare_copies
from dixit_cli.supervisor.folder import SEARCH, Folder
from dixit_cli.supervisor.nats_process import Launcher
from dixit_cli.supervisor.store import SCRATCH, Store
from dixit_operator.erasure.forget import forget
from dixit_operator.erasure.search import find
from dixit_operator.erasure.traces import Trace, names_in
from dixit_operator.erasure.wording import StandIns
from dixit_operator.maintenance.delete import clear_remains
from dixit_operator.whole_file import sync
from dixit_schemas.names import name_key


async def carry_out(store: Store, launcher: Launcher) -> None:
    """One that fails is dropped, with the store as it was: the host must still start."""
    erasures = Erasures(store.folder)
    for id, erasure in erasures.waiting():
        try:
            await _make_fresh_store(store, launcher, id, erasure)
        except Exception as error:
            # Only our own words are sure to hold no name.
            why = str(error) if isinstance(error, SetupError) else f"{type(error).__name__}."
            failure: str | None = f"The erasure failed, and must be asked for again. {why}"
        else:
            sync(store.path.rename(store.folder.path / SCRATCH / "replaced").parent)
            upgrade.finish_switch(store)
            failure = None
        by_hand = erasure is None or erasure.by_hand
        spare = spare_copies(store.folder) if by_hand and not failure else []
        left = _remove([store.folder.path / SCRATCH, store.folder.path / SEARCH, *spare])
        sync(store.folder.path)
        if left and not failure:
            failure = f"The store is erased, but these must be removed by hand: {', '.join(left)}."
        if failure:
            say(failure)
        erasures.close(id, Outcome(failure) if by_hand else None)


async def _make_fresh_store(
    store: Store, launcher: Launcher, id: str, erasure: Erasure | None
) -> None:
    if erasure is None:
        raise SetupError("Its request is damaged.")
    if launcher.program.version < SYNCS_EVERYTHING:
        raise SetupError(f"It needs nats-server {dotted(SYNCS_EVERYTHING)} or later.")
    shown, traces = set(erasure.traces), list[Trace]()

    async def edit(copy: Store, nc: Nats) -> None:
        # Before any append, which could hide that a stream has lost its end.
        await losses.account(copy, nc)
        await _finish_deletions(nc)
        for person in await find(nc, erasure.name) if erasure.name else []:
            if any(trace.id in shown for trace in person):
                traces.extend(person)
        if traces:
            await forget(nc, traces, StandIns(id, names_in(traces)))

    await upgrade.copy_afresh(store, launcher, "for an erasure", edit)
    _rename_saved_seats(store.folder, traces, StandIns(id, names_in(traces)))


async def _finish_deletions(nc: Nats) -> None:
    log = GameLog(nc)
    async for game in log.deletions.before(now()):
        if await log.last(game) is None:
            await clear_remains(nc, game)
    await remains.clear(nc)


def _remove(paths: Sequence[Path]) -> list[str]:
    """Returns those that are still there."""
    for path in paths:
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()
    return [str(path) for path in paths if path.exists()]


def _rename_saved_seats(folder: Folder, traces: Sequence[Trace], stand_in: StandIns) -> None:
    """The token stays, so that the seat can be played on."""
    theirs = {(trace.place, trace.who) for trace in traces}
    for file in folder.path.glob("seats/*"):
        name = f"seats/{file.name}"
        seat = folder.read(name, SavedSeat)
        if seat and (seat.game, name_key(seat.name)) in theirs:
            folder.write(name, json.encode(replace(seat, name=stand_in(seat.name))))

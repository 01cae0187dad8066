"""Noticing that the embedded server's store has lost something, and saying so."""

import asyncio
import hashlib
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable
from dixit_bus.store import layout
from dixit_cli.supervisor import blocks
from dixit_cli.supervisor.children import say
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.nats_process import Launcher
from dixit_cli.supervisor.store import Store
from dixit_cli.supervisor.stream_copy import stored_streams
from dixit_operator.monitoring.losses import Loss, games_behind_the_index

# Where a crash can tear a stream: its newest block, and the one that was being closed.
NEWEST_BLOCKS = slice(-2, None)
EVERY_BLOCK = slice(None)

_KEPT = "damaged"
_LOSSES_KEPT = 20
_NOTE_SECONDS = 1


async def mend_blocks(store: Store, launcher: Launcher, which: slice) -> None:
    """Run this before a server opens the store."""
    if not store.streams():
        return
    async with launcher.scratch("check") as (nc, scratch):
        checker = blocks.Checker(nc, scratch)
        for stream in store.streams():
            stored = store.blocks(stream)
            for block in stored[which]:
                whole = await checker.whole_parts(block)
                if not (damaged := block.stat().st_size - sum(map(len, whole))):
                    continue
                if which != EVERY_BLOCK and blocks.spoils_one_message(block, whole, stored[-1]):
                    say(f"One message in {block} is damaged, and cannot be read.")
                    _note_once(store, Loss(datetime.now(UTC), {stream: damaged}))
                    continue
                kept = _keep_copy(launcher.folder, stream, block)
                say(f"A file of {stream} is damaged. Its whole messages stay; a copy is {kept}.")
                loss = _pending(store)
                so_far = loss.damaged_bytes | {stream: loss.damaged_bytes.get(stream, 0) + damaged}
                store.update(pending=replace(loss, damaged_bytes=so_far))
                blocks.mend(store, block, whole, stored[-1])


def _keep_copy(folder: Folder, stream: str, block: Path) -> Path:
    content = block.read_bytes()
    digest = hashlib.sha256(content).hexdigest()[:8]
    return folder.write(f"{_KEPT}/{stream}-{digest}-{block.name}", content)


def _note_once(store: Store, loss: Loss) -> None:
    if all(earlier.damaged_bytes != loss.damaged_bytes for earlier in store.record.losses):
        store.update(losses=(*store.record.losses, loss))


async def account(store: Store, nc: Nats) -> None:
    """If anything was lost, mend the index and say so. Run this before the store is used."""
    known, reached = store.record.last_sequences, await _reached(nc)
    missing = {name: gap for name in known if (gap := known[name] - reached.get(name, 0)) > 0}
    if missing:
        store.update(pending=replace(_pending(store), missing_messages=missing))
    if loss := store.record.pending:
        await _settle(store, nc, loss)


async def note_progress(store: Store, nc: Nats) -> None:
    """Without syncing, a power cut can take whole messages and leave no other trace."""
    while True:
        with suppress(Unavailable):
            known = store.record.last_sequences
            # A server that is stopping lists fewer streams.
            further = {
                name: n for name, n in (await _reached(nc)).items() if n > known.get(name, 0)
            }
            if further:
                store.update(last_sequences=known | further)
        await asyncio.sleep(_NOTE_SECONDS)


async def _reached(nc: Nats) -> dict[str, int]:
    return {name: info["state"]["last_seq"] for name, info in (await stored_streams(nc)).items()}


async def _settle(store: Store, nc: Nats, loss: Loss) -> None:
    from dixit_operator.maintenance.rebuild import rebuild

    await layout.prepare(nc)
    loss = replace(loss, games=tuple(sorted({*loss.games, *await games_behind_the_index(nc)})))
    store.update(pending=loss)
    say(f"{loss} Rebuilding the index.")
    await rebuild(nc)
    store.update(
        pending=None, losses=(*store.record.losses, loss)[-_LOSSES_KEPT:], last_sequences={}
    )


def _pending(store: Store) -> Loss:
    return store.record.pending or Loss(datetime.now(UTC))

"""Copying a running host into one file.

Whatever names something else is copied before it: files, settings, clubs, tournaments, games,
decks. So nothing in a backup points to what the backup lacks.
"""

import secrets
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import json
from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.jetstream.pull import Stored, id_in
from dixit_bus.store.chat_log import message_in
from dixit_bus.store.game_log import GameLog, unpacked
from dixit_bus.store.objects import Objects
from dixit_bus.store.settings import LOCAL, SETTINGS
from dixit_operator.backup.file import Census, Kind, Record, Writer
from dixit_operator.backup.latest import note_backup
from dixit_operator.backup.locations import Place, places
from dixit_operator.backup.restore import check_file
from dixit_operator.backup.walk import damaged, walk
from dixit_operator.whole_file import Draft, whole_file

_WORDS: dict[Kind, str] = {
    "club": "part of club",
    "tournament": "part of tournament",
    "commit": "part of game",
    "archived": "game",
    "chat": "part of the chat of game",
}


async def back_up(nc: Nats, path: Path, files: Iterable[Record] = ()) -> tuple[Path, Census]:
    """A backup that lacks something gets another name, so that it never passes for a whole one."""
    census, began = Census(), now()
    with whole_file(path) as draft:
        writer = Writer(draft.file, secrets.token_hex(8), began)
        async for record in records(nc, files):
            writer.add(record)
            census.add(record)
        writer.finish()
        _read_back(draft, census)
        if census.lacks:
            draft.path = path.with_name(f"{path.name}.incomplete")
    if not census.lacks:
        await note_backup(nc, began)
    return draft.path, census


def _read_back(draft: Draft, written: Census) -> None:
    with draft.from_the_disk() as file:
        if check_file(file).census.contents != written.contents:
            raise SetupError(f"{draft.path} did not read back as it was written. Check that disk.")


async def records(nc: Nats, files: Iterable[Record] = ()) -> AsyncIterator[Record]:
    place = places(nc)
    for record in files:
        yield record
    for part in (
        _settings(place["setting"]),
        _copy("club", place["club"]),
        _copy("tournament", place["tournament"]),
        _games(GameLog(nc), place["commit"], place["archived"]),
        _copy("chat", place["chat"]),
        _decks(Objects(nc)),
    ):
        async for record in part:
            yield record


async def _settings(place: Place) -> AsyncIterator[Record]:
    """By name, because a walk would miss one that is overwritten meanwhile."""
    for subject in await place.stream.subjects(place.pattern):
        name = subject.removeprefix(SETTINGS)
        if not name.startswith(LOCAL) and Record("setting", name).is_well_named:
            try:
                if stored := await place.stream.last(subject):
                    yield Record("setting", name, stored.data)
            except Unreadable:
                yield Record("lacking", f"the setting {name}")


async def _games(games: GameLog, log: Place, archive: Place) -> AsyncIterator[Record]:
    """The log as of one moment. A game enters the archive before it leaves the log."""
    logged: set[str] = set()
    archived: set[str] = set()
    lacks: list[Record] = []
    async for record in _copy("commit", log):
        if record.kind == "lacking":
            lacks.append(record)
        else:
            logged.add(record.name)
            yield record
    # A game that was archived or deleted meanwhile may have been copied in part.
    for id in sorted(logged):
        with suppress(Unreadable):
            if await log.stream.last(log.subject(id)) is None:
                logged.remove(id)
                yield Record("withdrawn", id)
    async for record in _copy("archived", archive):
        if record.name in logged:
            yield Record("withdrawn", record.name)
        archived.add(record.name)
        yield record
    for record in lacks:
        yield record
    async for record in _lost_games(games, archived):
        yield record


async def _lost_games(games: GameLog, archived: set[str]) -> AsyncIterator[Record]:
    """Where NATS has cut damage out of its files, only the index knows what there was."""
    for shelf, stream in games.index.streams.items():
        async for stored in walk(stream, f"dixit.index.{shelf}.*.*"):
            if (id := id_in(stored.subject)) not in archived:
                # What cannot be read at all has been named already, or is copied as it is.
                with suppress(Unreadable):
                    if lost := await games.events_lost(id):
                        yield Record("lacking", f"game {id} from event {lost.start} on")


async def _copy(kind: Kind, place: Place) -> AsyncIterator[Record]:
    """NATS passes over a damaged message in silence, but still counts it."""
    before, copied = await place.stream.state(), Counter[str]()
    async for stored in walk(place.stream, place.pattern, before.last_seq):
        copied[stored.subject] += 1
        if _belongs(kind, place, stored.subject):
            yield Record(kind, id_in(stored.subject), _portable(kind, stored))
    if copied.total() < before.messages:
        async for subject in damaged(place.stream, place.pattern, copied):
            if _belongs(kind, place, subject):
                yield Record("lacking", f"{_WORDS[kind]} {id_in(subject)}")


def _belongs(kind: Kind, place: Place, subject: str) -> bool:
    """No service ever reads a message under any other subject."""
    name = id_in(subject)
    return Record(kind, name).is_well_named and place.subject(name) == subject


def _portable(kind: Kind, stored: Stored) -> bytes:
    if kind == "chat" and (numbered := message_in(stored)):
        return json.encode(numbered)
    return unpacked(stored.data) if kind == "archived" else stored.data


async def _decks(objects: Objects) -> AsyncIterator[Record]:
    for name in await objects.names():
        try:
            if (data := await objects.get(name)) is not None:
                yield Record("deck", name, data)
        except Unreadable:
            yield Record("lacking", name.replace("/", " "))

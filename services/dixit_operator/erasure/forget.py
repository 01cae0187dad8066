"""Writing a person's games, tournaments and clubs again without them.

It is for a copy of a store, which no service uses and which is thrown away if anything fails. So
no step here needs a guard, and none is safe on a host's own store.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from msgspec import json
from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError, Unreadable
from dixit_bus.jetstream.pull import Stored, id_in
from dixit_bus.jetstream.stream import Stream
from dixit_bus.projection import rows
from dixit_bus.store.chat_log import ChatLog, message_in
from dixit_bus.store.game_log import GameLog, archive_subject, packed, unpacked
from dixit_bus.store.index import entry_in
from dixit_bus.store.log import Log
from dixit_club.rules.fold import fold as fold_club
from dixit_club.store import ClubLog
from dixit_operator.backup.walk import walk
from dixit_operator.erasure.rewriting import Rewriter
from dixit_operator.erasure.traces import Trace, names_in, read_commit
from dixit_operator.erasure.wording import Mentions, StandIns
from dixit_operator.verify.check import verify
from dixit_schemas.commit import Commit, NeedsUpgrade
from dixit_schemas.listing import IndexEntry
from dixit_schemas.names import name_key
from dixit_tournament.rules.fold import fold as fold_tournament
from dixit_tournament.store import TournamentLog

# Raises, or returns a fault, unless these commits make a sound log.
_Check = Callable[[str, list[Commit[Any]]], object]


async def forget(nc: Nats, traces: Sequence[Trace], stand_in: StandIns) -> None:
    mentions = Mentions(names_in(traces))
    places: dict[str, list[Trace]] = defaultdict(list)
    for trace in traces:
        places[trace.place].append(trace)
    tables = {game for trace in traces for game in trace.tables}
    entries: dict[str, Callable[[IndexEntry], IndexEntry]] = {}
    for id in sorted({*places, *tables}):
        here, roles = places[id], {trace.role for trace in places[id]}
        rewriter = Rewriter(here, stand_in, mentions)
        if "member" in roles:
            await _rewrite(ClubLog(nc), id, rewriter.club, _folds(fold_club))
        elif roles & {"entrant", "helper"}:
            await _rewrite(TournamentLog(nc), id, rewriter.tournament, _folds(fold_tournament))
        else:
            await _rewrite_chat(ChatLog(nc), id, rewriter)
            if commits := await _rewrite_game(GameLog(nc), id, rewriter):
                entries[id] = _new_entry(commits[0], here, stand_in)
    await _rewrite_index(GameLog(nc), entries)
    await rows.discard(nc)


async def _rewrite_game(log: GameLog, id: str, rewriter: Rewriter) -> list[bytes]:
    """Its new commits, if they differ. A crash can leave a game in both the archive and the log."""
    commits = await _rewrite(log, id, rewriter.game, verify)
    if whole := await log.archive.last_readable(archive_subject(id)):
        old = unpacked(whole.data).split(b"\n")
        if (new := rewriter.game(old)) != old:
            _refuse_if_spoiled(log, id, old, new, verify)
            await _replace(log.archive, whole.subject, [packed(b"\n".join(new))])
            commits = new
    await log.snapshots.remove(log.subject(id))
    return commits


async def _rewrite(
    log: Log[Any], id: str, rewrite: Callable[[list[bytes]], list[bytes]], check: _Check
) -> list[bytes]:
    old = [stored.data for stored in await _messages(log.stream, log.subject(id))]
    if (new := rewrite(old)) == old:
        return []
    _refuse_if_spoiled(log, id, old, new, check)
    await _replace(log.stream, log.subject(id), new)
    return new


async def _rewrite_chat(chat: ChatLog, id: str, rewriter: Rewriter) -> None:
    old, new = await _messages(chat.stream, chat.subject(id)), []
    for stored in old:
        if (said := message_in(stored)) is None:
            new.append(rewriter.foreign(stored.data))
        elif kept := rewriter.chat(said):
            new.append(json.encode(kept))
    if new != [stored.data for stored in old]:
        await _replace(chat.stream, chat.subject(id), new)


def _new_entry(
    first: bytes, here: Sequence[Trace], stand_in: StandIns
) -> Callable[[IndexEntry], IndexEntry]:
    """An unfinished game is woken, so that its adapters hear of its new stamp."""
    events = (read_commit(first) or {}).get("events") or [{}]
    ref, erasures = events[0].get("ref"), events[0].get("erasures", 0)
    theirs = {trace.who for trace in here}

    def rewrite(entry: IndexEntry) -> IndexEntry:
        players = tuple(stand_in(x) if name_key(x) in theirs else x for x in entry.players)
        awake = entry.awake or entry.state != "ended"
        return replace(
            entry, players=players, ref=entry.ref and ref, erasures=erasures, awake=awake
        )

    return rewrite


async def _rewrite_index(
    log: GameLog, changes: dict[str, Callable[[IndexEntry], IndexEntry]]
) -> None:
    """The janitor relies on the entries' order, so all after a changed one are written again."""
    for stream in log.index.streams.values():
        moving = False
        for stored in await _messages(stream, ">"):
            data = stored.data
            if (change := changes.get(id_in(stored.subject))) and (entry := entry_in(stored)):
                moving, data = True, json.encode(change(entry))
            if moving:
                await stream.append(stored.subject, data)


def _folds(fold: Callable[[str, Any, Commit[Any]], object]) -> _Check:
    def check(id: str, commits: list[Commit[Any]]) -> None:
        reduce(lambda state, commit: fold(id, state, commit), commits, None)

    return check


def _refuse_if_spoiled(
    log: Log[Any], id: str, old: list[bytes], new: list[bytes], check: _Check
) -> None:
    def fault(messages: list[bytes]) -> object:
        try:
            return check(id, [log.decode(Stored("", 0, data)) for data in messages])
        except (Unreadable, NeedsUpgrade, LookupError, ValueError, AssertionError) as error:
            return error

    if fault(new) and not fault(old):
        raise SetupError(f"The log of {id} would no longer be sound. Nothing was changed.")


async def _messages(stream: Stream, subject: str) -> list[Stored]:
    return [stored async for stored in walk(stream, subject)]


async def _replace(stream: Stream, subject: str, messages: Sequence[bytes]) -> None:
    await stream.purge(subject)
    for data in messages:
        await stream.append(subject, data)

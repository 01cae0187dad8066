"""Bringing the search's rows up to the end of the log and the archive.

Rows are saved together with the checkpoint, so it can be stopped at any moment.
"""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import aclosing, suppress

from msgspec.structs import replace

from dixit_bus.connection import Connection
from dixit_bus.errors import Unreadable
from dixit_bus.jetstream.pull import Stored, id_in
from dixit_bus.projection.checkpoint import Position, Source, position_of, sources_of
from dixit_bus.store.game_log import ARCHIVED, GameLog, unpacked
from dixit_operator.search.database import Database, Followed, Progress
from dixit_operator.search.summary import add
from dixit_schemas.ids import GAME_ID, GameId
from dixit_schemas.tournament_events import TournamentCreated
from dixit_tournament.store import TournamentLog

_COMMITS_A_GAME = 150
_COMMITS_A_BATCH, _ARCHIVED_A_BATCH = 20_480, 512

# Told the share of the work that is done, from 0 to 1.
Report = Callable[[float], None]


class CatchingUp:
    def __init__(self, nc: Connection, database: Database, progress: Progress) -> None:
        self._log, self._tournaments = GameLog(nc), TournamentLog(nc)
        self._database, self._progress = database, progress

    async def run(self, report: Report) -> None:
        live, archive = sources_of(self._log)
        streams = live.stream, archive.stream, self._tournaments.stream
        log, archived, _ = states = [await stream.state() for stream in streams]
        removed = {stream.name: s.removed for stream, s in zip(streams, states, strict=True)}

        def report_share() -> None:
            done, at = 0.0, self._progress.checkpoint.position
            for source, state, size in (live, log, 1), (archive, archived, _COMMITS_A_GAME):
                span = max(state.last_seq - state.first_seq, 1)
                share = (at(source).sequence - state.first_seq) / span
                done += min(max(share, 0), 1) * state.messages * size
            report(done / max(log.messages + _COMMITS_A_GAME * archived.messages, 1))

        async for batch in self._batches(live, _COMMITS_A_BATCH, report_share):
            await self._take_commits(batch)
        # Only now: a game that has left the log meanwhile is in the archive already.
        async for batch in self._batches(archive, _ARCHIVED_A_BATCH, report_share):
            self._take_archived(batch)
        await self._follow_removals(removed, live)
        for tournament in self._database.unnamed_tournaments():
            self._database.name_tournament(tournament, await self._name_of(tournament))
        if self._database.sql.in_transaction or removed != self._progress.removed:
            self._database.save(replace(self._progress, removed=removed))

    async def _batches(
        self, source: Source, size: int, saving: Callable[[], None]
    ) -> AsyncIterator[list[Stored]]:
        """Each is saved as done when the next is asked for."""
        end = await source.stream.last_sequence()
        while (start := self._progress.checkpoint.position(source).sequence + 1) <= end:
            saving()
            batch = []
            async with aclosing(source.stream.scan(source.pattern, start)) as messages:
                async for stored in messages:
                    batch.append(stored)
                    if len(batch) == size or stored.sequence >= end:
                        break
            yield [stored for stored in batch if GAME_ID.fullmatch(id_in(stored.subject))]
            checkpoint = self._progress.checkpoint
            reached = {source.stream.name: position_of(batch[-1]) if batch else Position(end)}
            checkpoint = replace(checkpoint, positions=checkpoint.positions | reached)
            self._progress = replace(self._progress, checkpoint=checkpoint)
            self._database.save(self._progress)

    async def _take_commits(self, batch: Sequence[Stored]) -> None:
        games = defaultdict[GameId, list[Stored]](list)
        for stored in batch:
            games[id_in(stored.subject)].append(stored)
        for id, messages in games.items():
            game = self._database.followed(id)
            self._fold(game, (one for one in messages if one.sequence > game.sequence))
            if game.damaged:
                # It may only have been archived, or deleted and imported again.
                await self._read_again(id, game)
            else:
                self._database.follow(id, game)

    def _take_archived(self, batch: Sequence[Stored]) -> None:
        for whole in batch:
            id, game = id_in(whole.subject), Followed()
            lines = unpacked(whole.data).split(b"\n")
            self._fold(game, (Stored(whole.subject, ARCHIVED, line) for line in lines))
            self._database.put(id, game.summary, whole.sequence)

    async def _follow_removals(self, removed: dict[str, int], live: Source) -> None:
        """Nothing is written when a game is deleted. But its stream then counts one less."""
        shrunk = {name for name in removed if removed[name] != self._progress.removed.get(name)}
        if self._tournaments.stream.name in shrunk:
            self._database.forget_tournament_names()
        if self._log.archive.name in shrunk:
            self._database.drop_archived(*await self._log.archive.gaps())
        if shrunk:
            counts = await live.stream.counts(live.pattern)
            for id, messages in self._database.all_followed().items():
                # A damaged game may have been repaired.
                if messages is None or counts.get(self._log.subject(id), 0) < messages:
                    await self._read_again(id, self._database.followed(id))

    async def _read_again(self, id: GameId, known: Followed) -> None:
        try:
            messages = await self._log.read_quickly(id)
        except Unreadable:
            return self._database.follow(id, replace(known, damaged=True))
        if not messages:
            return self._database.put(id, None)
        self._fold(game := Followed(), messages)
        return self._database.follow(id, game)

    def _fold(self, game: Followed, messages: Iterable[Stored]) -> None:
        """A damaged game is found by what came before the damage."""
        try:
            for stored in messages:
                game.summary = add(game.summary, self._log.decode(stored))
                game.sequence = stored.sequence if stored.sequence < ARCHIVED else 0
                game.messages += 1
        except Unreadable:
            game.damaged = True

    async def _name_of(self, id: str) -> str:
        """Empty if this host has no such tournament."""
        log = self._tournaments
        with suppress(Unreadable):
            if GAME_ID.fullmatch(id) and (first := await log.stream.next(log.subject(id), 1)):
                created = log.decode(first).events[0]
                return created.name if isinstance(created, TournamentCreated) else ""
        return ""

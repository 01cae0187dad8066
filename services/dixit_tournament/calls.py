"""Asking the tournament service over NATS."""

import asyncio
import secrets
import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar, cast

import nats.errors
from msgspec import Struct, json
from msgspec.structs import replace
from nats.aio.client import Client as Nats

from dixit_bus.jetstream import requests
from dixit_client import RefusedError
from dixit_schemas import limits
from dixit_schemas import tournament_commands as c
from dixit_schemas import tournament_views as v
from dixit_schemas.ids import read_game_id
from dixit_schemas.replies import TOO_LARGE, Refused, try_again
from dixit_schemas.requests import Request

T = TypeVar("T", bound=Struct)
P = TypeVar("P", v.StandingsPage, v.TablesPage, v.EntrantsPage, v.LinksPage)

_ABOUT: dict[type, c.AboutTournament] = {
    v.TournamentView: "view",
    v.StandingsPage: "standings",
    v.TablesPage: "tables",
    v.EntrantsPage: "entrants",
    v.LinksPage: "links",
}
_TIMEOUT = 10
_READINGS = 20


class Tournaments:
    """Every call raises `RefusedError`, after retrying for `patience` seconds if that may help."""

    def __init__(self, nc: Nats, adapter: str, patience: float = 30) -> None:
        self._nc = nc
        self._adapter = adapter
        self._patience = patience

    async def create(self, command: c.CreateTournament, token: str | None) -> v.TournamentAccepted:
        request = c.CreateTournamentRequest(replace(command, id=command.id or _new_id()), token)
        return await self._ask(c.create_subject(self._adapter), request, v.TournamentAccepted)

    async def send(
        self, id: str, command: c.TournamentCommand, token: str | None = None
    ) -> v.TournamentAccepted:
        request = c.TournamentCommandRequest(replace(command, id=command.id or _new_id()), token)
        return await self._ask(self._subject("command", id), request, v.TournamentAccepted)

    async def enter(
        self, id: str, entrants: Iterable[c.NewEntrant], token: str | None = None
    ) -> v.TournamentAccepted:
        """Any number, in several commands. Known names are passed over, so it can be repeated."""
        added = 0
        for some in _batches(entrants):
            accepted = await self.send(id, c.AddEntrants(some, skip_known=True), token)
            added += accepted.added
        return replace(accepted, added=added)

    async def read(self, id: str, kind: type[T], query: c.TournamentQuery | None = None) -> T:
        """The view, or one page."""
        return await self._ask(self._subject(_ABOUT[kind], id), query or c.TournamentQuery(), kind)

    async def read_all(self, id: str, kind: type[P], query: c.TournamentQuery | None = None) -> P:
        """Every row as one page. Standings are read again if they change between pages."""
        query = query or c.TournamentQuery()
        for _ in range(_READINGS):
            first: P = await self.read(id, kind, query)
            page = first
            rows: list[Any] = [*first.rows]
            while page.rows and len(rows) < page.total:
                rest = replace(query, offset=len(rows), at_least=first.number)
                page = await self.read(id, kind, rest)
                rows += page.rows
            if kind is not v.StandingsPage or page.number == first.number:
                return replace(first, rows=tuple(rows))
        raise RefusedError(try_again("The standings are changing too fast to be read."))

    def _subject(self, what: c.AboutTournament, typed: str) -> str:
        if (id := read_game_id(typed)) is None:
            raise RefusedError(v.NO_SUCH_TOURNAMENT)
        return c.subject(self._adapter, what, id)

    async def _ask(self, subject: str, request: Request, kind: type[T]) -> T:
        give_up = time.monotonic() + self._patience
        while isinstance(reply := await self._ask_once(subject, request, kind), Refused):
            if reply.retry_after is None or time.monotonic() >= give_up:
                raise RefusedError(reply)
            await asyncio.sleep(0.2)
        return cast(T, reply)

    async def _ask_once(self, subject: str, request: Request, kind: Any) -> Any:
        # While it reconnects, nats-py would hold the request until it timed out.
        if not self._nc.is_connected:
            return try_again("NATS cannot be reached.")
        try:
            reply = await requests.request(self._nc, subject, json.encode(request), _TIMEOUT)
        except nats.errors.MaxPayloadError:
            return TOO_LARGE
        except (nats.errors.Error, OSError):
            return try_again("The tournament service is not answering.")
        return json.decode(reply, type=kind | Refused)


def _new_id() -> str:
    return secrets.token_urlsafe(12)


def _batches(entrants: Iterable[c.NewEntrant]) -> Iterator[tuple[c.NewEntrant, ...]]:
    batch: list[c.NewEntrant] = []
    size = 0
    for entrant in entrants:
        more = len(json.encode(entrant)) + 1
        if size + more > limits.COMMAND_BYTES - 1024:
            yield tuple(batch)
            batch, size = [], 0
        batch.append(entrant)
        size += more
    yield tuple(batch)

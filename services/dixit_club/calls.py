"""Asking the club service, for the gateway and the command line."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec import Raw, Struct, json
from msgspec.structs import replace

from dixit_bus.chance import random_hex
from dixit_bus.connection import Connection, ask
from dixit_bus.errors import Unavailable
from dixit_client import RefusedError
from dixit_client.retry import retry
from dixit_schemas import club_commands as c
from dixit_schemas import limits
from dixit_schemas.club_views import ANSWERS, Answer, ClubAccepted
from dixit_schemas.replies import Reason, Refused, try_again

A = TypeVar("A", bound=Answer)

_ABOUT = {kind: what for what, kind in ANSWERS.items()}
_TIMEOUT = 10
_READINGS = 10


class _Outline(Struct):
    """Enough of any answer to pass it on unread."""

    type: str
    number: int = 0
    total: int = 0
    rows: list[Raw] = []


class Clubs:
    """Ids must have been validated. Every call raises `RefusedError`, after `patience` seconds."""

    def __init__(self, nc: Connection, adapter: str, patience: float = 0) -> None:
        self._nc = nc
        self._adapter = adapter
        self._patience = patience

    async def create(self, command: c.CreateClub, token: str | None) -> ClubAccepted:
        request = c.CreateClubRequest(replace(command, id=command.id or random_hex(12)), token)
        data, _ = await self._ask(c.create_subject(self._adapter), request)
        return json.decode(data, type=ClubAccepted)

    async def send(self, id: str, command: c.ClubCommand, token: str | None = None) -> ClubAccepted:
        request = c.ClubCommandRequest(replace(command, id=command.id or random_hex(12)), token)
        data, _ = await self._ask(c.subject(self._adapter, "command", id), request)
        return json.decode(data, type=ClubAccepted)

    async def add(
        self, id: str, people: Iterable[c.Person], token: str | None = None
    ) -> ClubAccepted:
        """Any number, in several commands. Members are recognised, so it can be repeated."""
        parts = [await self.send(id, c.AddMembers(some), token) for some in _batches(people)]
        added, doubtful = sum(x.added for x in parts), sum(x.doubtful for x in parts)
        return replace(parts[-1], added=added, doubtful=doubtful)

    async def read(self, id: str, kind: type[A], query: c.ClubQuery | None = None) -> A:
        return json.decode(await self.page(id, _ABOUT[kind], query or c.ClubQuery()), type=kind)

    async def page(self, id: str, what: c.AboutClub, query: c.ClubQuery) -> bytes:
        return (await self._ask(c.subject(self._adapter, what, id), query))[0]

    async def pages(self, id: str, what: c.AboutClub, query: c.ClubQuery) -> list[bytes]:
        """Every row, as of one moment. There may be so many that they are best left unread."""
        subject, query = c.subject(self._adapter, what, id), replace(query, limit=None, quick=False)
        for _ in range(_READINGS):
            data, first = await self._ask(subject, replace(query, offset=0))
            pages, page, rows = [data], first, len(first.rows)
            while rows < first.total and page.number == first.number:
                data, page = await self._ask(subject, replace(query, offset=rows))
                pages.append(data)
                rows += len(page.rows)
            if page.number == first.number:
                return pages
        raise RefusedError(try_again("The club is changing too fast to be read."))

    async def _ask(self, subject: str, request: Struct) -> tuple[bytes, _Outline]:
        async def attempt() -> tuple[bytes, _Outline]:
            try:
                data = await ask(self._nc, subject, json.encode(request), _TIMEOUT)
            except UnicodeEncodeError:
                raise RefusedError(Refused(Reason.MALFORMED, "That text is not Unicode.")) from None
            except Unavailable as error:
                raise RefusedError(try_again("The club service is not answering.")) from error
            if (outline := json.decode(data, type=_Outline)).type == "Refused":
                raise RefusedError(json.decode(data, type=Refused))
            return data, outline

        return await retry(attempt, self._patience)


def _batches(people: Iterable[c.Person]) -> Iterator[tuple[c.Person, ...]]:
    batch: list[c.Person] = []
    size = 0
    for person in people:
        more = len(json.encode(person)) + 1
        if size + more > limits.COMMAND_BYTES - 1024 or len(batch) == c.PEOPLE_A_COMMAND:
            yield tuple(batch)
            batch, size = [], 0
        batch.append(person)
        size += more
    yield tuple(batch)

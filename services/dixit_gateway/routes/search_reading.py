"""What a worker does for the inspector's search and statistics."""

import asyncio
import time
from collections.abc import Callable, Mapping
from datetime import timedelta, timezone, tzinfo
from functools import cache, partial
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, ValidationError, convert, json
from msgspec.structs import replace

from dixit_bus.clock import now
from dixit_bus.errors import SetupError, Unavailable
from dixit_bus.jetstream.server import Server, connected
from dixit_operator.analysis.stats import MOST_DAYS, stats
from dixit_operator.search import opening
from dixit_operator.search.clock_times import period
from dixit_operator.search.database import Database
from dixit_operator.search.queries import Wanted, find
from dixit_schemas.replies import Reason, Refused, try_again
from dixit_tournament.rules.timetable import zone_named

_GAMES_LISTED = 100
_PATIENCE_SECONDS = 2


class Behind(Struct, frozen=True, tag=True):
    """The search is catching up, and has done this share. Ask again."""

    done: float


class _Query(Struct, frozen=True):
    """The browser's `offset`, in minutes east, serves if this machine does not know its `zone`."""

    state: str | None = None
    player: str = ""
    clue: str | None = None
    adapter: str | None = None
    tournament: str | None = None
    day: str = ""
    time: str = ""
    days: Annotated[int, Meta(ge=1, le=MOST_DAYS)] = 30
    zone: str = "UTC"
    offset: Annotated[int, Meta(gt=-1440, lt=1440)] = 0


class _OutOfTime(Exception):
    pass


def read(server: Server, folder: Path, what: str, query: Mapping[str, str]) -> bytes | Refused:
    """Each call takes the search further, since what it has done is kept."""
    try:
        given = {name: value for name, value in query.items() if value}
        question = _question(what, convert(given, _Query, strict=False))
    except (ValidationError, ValueError) as error:
        return Refused(Reason.MALFORMED, f"This search cannot be read: {error}.")
    began = cache(time.monotonic)

    def report(share: float) -> None:
        if began() + _PATIENCE_SECONDS < time.monotonic():
            raise _OutOfTime(share)

    async def ask() -> Struct:
        async with connected(server, "dixit-search") as nc:
            return await opening.ask(nc, folder, question, report)

    try:
        return json.encode(asyncio.run(ask()))
    except _OutOfTime as stopped:
        return json.encode(Behind(*stopped.args))
    except Unavailable:
        return try_again("The host cannot reach its storage.")
    except SetupError as error:
        return Refused(Reason.INTERNAL, str(error))


def _question(what: str, query: _Query) -> Callable[[Database], Struct]:
    named = zone_named(query.zone)
    zone: tzinfo = (
        timezone(timedelta(minutes=query.offset)) if isinstance(named, Refused) else named
    )
    wanted = Wanted(adapter=query.adapter, tournament=query.tournament)
    if what == "stats":
        return partial(stats, wanted=wanted, days=query.days, now=now(), zone=zone)
    states = frozenset([query.state] if query.state else [])
    wanted = replace(wanted, states=states, players=(query.player,), clue=query.clue)
    if query.day or query.time:
        start, end = period(f"{query.day} {query.time}", now(), zone)
        wanted = replace(wanted, since=start, created_before=end)
    return partial(find, wanted=wanted, limit=_GAMES_LISTED)

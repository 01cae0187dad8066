"""Reading every log for the people who have a name."""

from collections import defaultdict
from collections.abc import AsyncIterator

from nats.aio.client import Client as Nats

from dixit_bus.jetstream.pull import id_in
from dixit_bus.store.chat_log import message_in
from dixit_bus.store.game_log import unpacked
from dixit_operator.backup.locations import Place, places
from dixit_operator.backup.walk import walk
from dixit_operator.erasure import traces
from dixit_operator.erasure.traces import Json, Person, Trace, read_commit
from dixit_schemas.names import name_key


async def find(nc: Nats, name: str) -> list[Person]:
    """It reads the logs themselves, since the index knows only who sits at a table now."""
    stored, entered = places(nc), list[Trace]()
    for id, commits in (await _logs(stored["tournament"])).items():
        entered += traces.in_tournament(id, commits)
    for id, commits in (await _logs(stored["club"])).items():
        entered += traces.in_club(id, commits)
    names, people = {name_key(name)}, traces.people_called(name, entered)
    while True:
        names |= _names_of(people)
        played = {trace.id: trace async for trace in _at_tables(nc, names)}
        people = traces.people_called(name, [*entered, *played.values()])
        if _names_of(people) <= names:
            return people


def _names_of(people: list[Person]) -> set[str]:
    return {key for person in people for trace in person for key in trace.name_keys}


async def _at_tables(nc: Nats, names: set[str]) -> AsyncIterator[Trace]:
    async for id, commits in _seatings(nc):
        seated = traces.in_game(id, commits)
        if any(trace.who in names for trace in seated):
            for trace in seated:
                yield trace
    chat = places(nc)["chat"]
    async for stored in walk(chat.stream, chat.pattern):
        if (said := message_in(stored)) and name_key(said.name) in names:
            yield traces.in_chat(id_in(stored.subject), said.name, f"{said.time:%Y-%m-%d}")


async def _seatings(nc: Nats) -> AsyncIterator[tuple[str, list[Json]]]:
    """The log before the archive, which a game enters before it leaves the log."""
    log, archive = places(nc)["commit"], places(nc)["archived"]
    games: dict[str, list[Json]] = defaultdict(list)
    async for stored in walk(log.stream, log.pattern):
        if commit := _seating(stored.data):
            games[id_in(stored.subject)].append(commit)
    for id, commits in games.items():
        yield id, commits
    async for stored in walk(archive.stream, archive.pattern):
        lines = unpacked(stored.data).split(b"\n")
        yield id_in(stored.subject), list(filter(None, map(_seating, lines)))


def _seating(data: bytes) -> Json | None:
    return read_commit(data) if b'"PlayerJoined"' in data or b'"SeatTaken"' in data else None


async def _logs(place: Place) -> dict[str, list[Json]]:
    logs: dict[str, list[Json]] = defaultdict(list)
    async for stored in walk(place.stream, place.pattern):
        if commit := read_commit(stored.data):
            logs[id_in(stored.subject)].append(commit)
    return logs

"""Public events, as pages of history and on the feed, and the gateways' news of each seat."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from msgspec import Raw, Struct, json
from msgspec.structs import asdict, replace

from dixit_bus import seat_news
from dixit_bus.connection import Connection, tell
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.seat_news import ANYONE, SeatNews
from dixit_game.rules.record import Record
from dixit_game.rules.state import Game
from dixit_game.rules.views import Own, Refs, own_parts, refs_of, spectators_view
from dixit_schemas import subjects
from dixit_schemas.public import EventPage

_PAGE_EVENTS = 500
_PAGE_BYTES = 256 * 1024
_READ_ALL = {subjects.ALL, subjects.WEB, subjects.OPERATOR}
_NOT_SHARED = Own.__struct_fields__ + Refs.__struct_fields__


class _Timed(Struct):
    time: datetime


_TIMED = json.Decoder(_Timed)


def audience(adapters: Iterable[str]) -> list[str]:
    return [subjects.ALL, *sorted(set(adapters) - _READ_ALL)]


def stamp(number: int, time: datetime, erasures: int = 0) -> str:
    """Names a game's history up to the event with that number and time.

    An event that takes a lost one's number has another time. Readers store stamps, so they are made
    only of what every copy of a log keeps and every release reads alike, and of nothing secret.
    An erasure changes them all, so that readers drop what they hold.
    """
    moment = time.astimezone(UTC).isoformat(timespec="microseconds")
    edition = f" {erasures}" if erasures else ""
    return hashlib.sha256(f"{number} {moment}{edition}".encode()).hexdigest()[:12]


def page(record: Record, after: int, adapter: str) -> EventPage[Raw]:
    return _for_adapter(_page(record, after), record.game, adapter)


async def publish(nc: Connection, neighbours: Neighbours, record: Record, after: int) -> int:
    """Publish one page to each adapter, and return the number of its last event."""
    game, news = record.game, _page(record, after)
    for_seats = json.encode(_seat_news(game, after, news))
    neighbours.hear_seat_news(game.id, for_seats)
    await tell(nc, seat_news.subject(game.id), for_seats)
    for adapter in audience(game.adapters):
        own = _for_adapter(news, game, adapter)
        await tell(nc, subjects.feed(adapter, game.id), json.encode(own))
    return after + len(news.events)


def _events(record: Record, after: int) -> tuple[Raw, ...]:
    events, size = [], 0
    for event in record.history[after : after + _PAGE_EVENTS]:
        events.append(Raw(event))
        if (size := size + len(event)) > _PAGE_BYTES:
            break
    return tuple(events)


def _stamp_at(record: Record, number: int) -> str | None:
    if not 0 < number <= len(record.history):
        return None
    return stamp(number, _TIMED.decode(record.history[number - 1]).time, record.game.erasures)


def _page(record: Record, after: int) -> EventPage[Raw]:
    events = _events(record, after)
    follows, last = _stamp_at(record, after), _stamp_at(record, after + len(events))
    return EventPage(record.game.id, events, len(record.history), follows=follows, stamp=last)


def _for_adapter(page: EventPage[Raw], game: Game, adapter: str) -> EventPage[Raw]:
    refs = refs_of(game, adapter)
    on_feed = adapter in game.adapters or adapter in _READ_ALL
    return replace(page, ref=refs.ref, seat_refs=refs.seat_refs or None, on_feed=on_feed)


def _seat_news(game: Game, after: int, page: EventPage[Raw]) -> SeatNews[Any]:
    events, latest = page.events, page.latest
    shared = {"type": "View", **asdict(spectators_view(game, latest))}
    for name in _NOT_SHARED:
        del shared[name]
    refs = {adapter: refs_of(game, adapter) for adapter in game.adapters - _READ_ALL}
    own = own_parts(game)
    own[ANYONE], refs[ANYONE] = Own(), Refs()
    return SeatNews(
        after + 1, after + len(events), latest, events, shared, own, refs, page.follows, page.stamp
    )

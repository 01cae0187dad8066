"""Public events, as pages of history and on the feed, and the gateways' news of each seat."""

from typing import Any

from msgspec import Raw, json
from msgspec.structs import asdict
from nats.aio.client import Client as Nats

from dixit_bus import seat_news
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


def audience(game: Game) -> list[str]:
    return [subjects.ALL, *(game.adapters - _READ_ALL)]


def page(record: Record, after: int, adapter: str) -> EventPage[Raw]:
    return _page(record, _events(record, after), adapter)


async def publish(nc: Nats, record: Record, after: int) -> int:
    """Publish one page to each adapter, and return the number of its last event."""
    game, events = record.game, _events(record, after)
    await nc.publish(seat_news.subject(game.id), json.encode(_seat_news(record, after, events)))
    for adapter in audience(game):
        news = _page(record, events, adapter)
        await nc.publish(subjects.feed(adapter, game.id), json.encode(news))
    return after + len(events)


def _events(record: Record, after: int) -> tuple[Raw, ...]:
    events, size = [], 0
    for event in record.history[after : after + _PAGE_EVENTS]:
        events.append(Raw(event))
        if (size := size + len(event)) > _PAGE_BYTES:
            break
    return tuple(events)


def _page(record: Record, events: tuple[Raw, ...], adapter: str) -> EventPage[Raw]:
    refs = refs_of(record.game, adapter)
    on_feed = adapter in record.game.adapters or adapter in _READ_ALL
    latest = len(record.history)
    return EventPage(record.game.id, events, latest, refs.ref, refs.seat_refs or None, on_feed)


def _seat_news(record: Record, after: int, events: tuple[Raw, ...]) -> SeatNews[Any]:
    game, latest = record.game, len(record.history)
    shared = {"type": "View", **asdict(spectators_view(game, latest))}
    for name in _NOT_SHARED:
        del shared[name]
    refs = {adapter: refs_of(game, adapter) for adapter in game.adapters - _READ_ALL}
    own = own_parts(game)
    own[ANYONE], refs[ANYONE] = Own(), Refs()
    return SeatNews(after + 1, after + len(events), latest, events, shared, own, refs)

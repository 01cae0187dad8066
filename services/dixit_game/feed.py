"""Public events, as pages of history and on the feed."""

from msgspec import Raw, json
from nats.aio.client import Client as Nats

from dixit_game.rules.record import Record
from dixit_game.rules.state import Game
from dixit_game.rules.views import refs_of
from dixit_schemas import subjects
from dixit_schemas.public import EventPage

_PAGE_EVENTS = 500
_PAGE_BYTES = 256 * 1024
_READ_ALL = {subjects.ALL, subjects.WEB, subjects.OPERATOR}


def audience(game: Game) -> list[str]:
    return [subjects.ALL, *(game.adapters - _READ_ALL)]


def page(record: Record, after: int, adapter: str) -> EventPage[Raw]:
    events, size = [], 0
    for event in record.history[after : after + _PAGE_EVENTS]:
        events.append(Raw(event))
        if (size := size + len(event)) > _PAGE_BYTES:
            break
    ref, seat_refs = refs_of(record.game, adapter)
    on_feed = adapter in record.game.adapters or adapter in _READ_ALL
    latest = len(record.history)
    return EventPage(record.game.id, tuple(events), latest, ref, seat_refs or None, on_feed)


async def publish(nc: Nats, record: Record, after: int) -> int:
    """Publish one page to each adapter, and return the number of its last event."""
    for adapter in audience(record.game):
        news = page(record, after, adapter)
        await nc.publish(subjects.feed(adapter, record.game.id), json.encode(news))
    return after + len(news.events)

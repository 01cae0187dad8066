"""One piece of a game's news, as messages for its sockets. What all see is encoded once."""

from functools import cached_property

from msgspec import Raw, json

from dixit_bus.seat_news import ANYONE, SeatNews
from dixit_schemas.ids import Key

_SEAT_NEWS = json.Decoder(SeatNews[Raw])
_FIELDS = json.Decoder(dict[str, Raw])
# A view's number, and the fields of it that all see.
Shown = tuple[int, bytes]


class News:
    def __init__(self, data: bytes, before: Shown | None) -> None:
        self.seats = _SEAT_NEWS.decode(data)
        self.shown: Shown = self.seats.shown, bytes(self.seats.shared)
        self.changed_since = before[0] if before else None
        self._before = before[1] if before else b"{}"
        self._events = b'"stamp":%b,"events":%b' % (
            json.encode(self.seats.stamp),
            self.seats.events,
        )

    def own(self, key: Key, adapter: str) -> bytes:
        """The fields that are one caller's alone, each after a comma."""
        own = self.seats.own.get(key) or self.seats.own[ANYONE]
        refs = self.seats.refs.get(adapter) or self.seats.refs[ANYONE]
        return b",%b,%b" % (bytes(own)[1:-1], bytes(refs)[1:-1])

    def update(self, own: bytes) -> bytes:
        return b'{"type":"Update",%b,"view":%b%b}}' % (self._events, self.shown[1][:-1], own)

    def changes(self, own: bytes) -> bytes:
        return b'{"type":"Changes",%b,"fields":%b%b}}' % (self._events, self._changed, own)

    @cached_property
    def _changed(self) -> bytes:
        before, now = _FIELDS.decode(self._before), _FIELDS.decode(self.shown[1])
        changed = {name: value for name, value in now.items() if value != before.get(name)}
        return json.encode(changed | {"number": self.seats.shown})[:-1]

"""Reading what a host sends, also a later release's."""

import time
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

from msgspec import Raw, Struct, ValidationError, json
from msgspec.structs import replace

from dixit_schemas.chat import ChatMessage
from dixit_schemas.public import EventPage, KnownEvent, UnknownEvent
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.requests import Request

Event: TypeAlias = KnownEvent | UnknownEvent
Page: TypeAlias = EventPage[Event]
News: TypeAlias = Page | ChatMessage

T = TypeVar("T", bound=Struct)

CLOSED = Refused(Reason.UNAVAILABLE, "This client's connection has been closed.")

_event = json.Decoder(KnownEvent)
_unknown_event = json.Decoder(UnknownEvent)


class RefusedError(Exception):
    """The host said no, or could not be reached for as long as the client was patient.

    If it is `retryable`, a command may have been stored. `request` holds it as it was sent, with
    its id and token, so that it can safely be sent again.
    """

    def __init__(self, refused: Refused, request: Request | None = None) -> None:
        super().__init__(refused.message)
        self.refused = refused
        self.request = request

    @property
    def code(self) -> str:
        return self.refused.code

    @property
    def retryable(self) -> bool:
        return self.refused.retry_after is not None


def now() -> datetime:
    return datetime.fromtimestamp(time.time(), UTC)


@cache
def _decoder(kind: Any) -> json.Decoder[Any]:
    return json.Decoder(kind | Refused)


def read(data: bytes, kind: type[T]) -> T:
    reply = _read_page(data) if kind is EventPage else _decoder(kind).decode(data)
    if isinstance(reply, Refused):
        raise RefusedError(reply)
    return cast(T, reply)


def _read_page(data: bytes) -> Any:
    try:
        return _decoder(EventPage[KnownEvent]).decode(data)
    except ValidationError:
        # msgspec refuses a whole list for one unknown tag.
        page = _decoder(EventPage[Raw]).decode(data)
        return replace(page, events=tuple(map(read_event, page.events)))


def read_event(data: Raw | bytes) -> Event:
    try:
        return cast(Event, _event.decode(data))
    except ValidationError:
        return _unknown_event.decode(data)

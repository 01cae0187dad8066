"""The messages on a game's WebSocket."""

from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct

from dixit_schemas.commands import GameCommand, Name, Text
from dixit_schemas.replies import Accepted, Refused
from dixit_schemas.requests import Count, Stamp
from dixit_schemas.views import View


class ToHost(Struct, frozen=True, tag=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Hello(ToHost, frozen=True):
    """The first message. Events resume after `after`; chat comes only with `chat_after`.

    With `after`, give the `stamp` of the last `Update`, so that you learn if the game went back.
    Without it, you learn that only if `after` is past the game's end.

    With `changes`, most `Update`s come as the smaller `Changes`.
    """

    token: str | None = None
    after: Count = 0
    chat_after: Count | None = None
    stamp: Stamp | None = None
    changes: bool = False


class Send(ToHost, frozen=True):
    """A command, under the token of `Hello`. Give it an id: the `Reply` carries that."""

    command: GameCommand


class Say(ToHost, frozen=True):
    """A chat message, which comes back to everyone as a `ChatMessage`."""

    text: Text
    id: Annotated[str, Meta(max_length=128)] | None = None
    name: Name | None = None


class Ping(ToHost, frozen=True):
    """Asks for a `Pong`. A page cannot see the socket's own pings."""


E = TypeVar("E")


class Update(Struct, Generic[E], frozen=True, tag=True, omit_defaults=True):
    """The next events, and a view that shows at least those. `stamp` names the history so far.

    With `went_back` the host has lost events that you had, and these begin again at number 1.

    The first comes at once, even with no events. A command's may come before or after its `Reply`.
    """

    events: tuple[E, ...]
    view: View
    stamp: str | None = None
    went_back: bool = False


class Changes(Struct, Generic[E], frozen=True, tag=True):
    """An `Update` whose view is the last one, with these `fields` replaced."""

    events: tuple[E, ...]
    fields: dict[str, Any]
    stamp: str | None = None


class Said(Struct, frozen=True, tag=True):
    """The chat message was taken."""


class Reply(Struct, frozen=True, tag=True):
    """The answer to `Send` or `Say`. With no id, it is about a message that could not be read."""

    id: str | None
    reply: Accepted | Said | Refused


class Pong(Struct, frozen=True, tag=True):
    """`time` is the host's clock, in seconds since 1970, for a true countdown."""

    time: float

"""The bodies of requests over NATS. Tokens travel here, never in a subject or header."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from dixit_schemas.commands import CreateGame, CreateTable, GameCommand, Name, Text
from dixit_schemas.ids import PlayerId

Count = Annotated[int, Meta(ge=0, le=2**62)]
Stamp = Annotated[str, Meta(max_length=64)]


class Request(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class CreateRequest(Request, frozen=True):
    """Open a table."""

    command: CreateGame | CreateTable
    token: str | None = None


class CommandRequest(Request, frozen=True):
    """One command. `seat` is for the host's bots, which have no token."""

    command: GameCommand
    token: str | None = None
    seat: PlayerId | None = None


class ViewRequest(Request, frozen=True):
    """The token's view, or a spectator's. It shows every command accepted before it was asked for.

    With `at_least` it need only show that event, which is quicker.
    """

    token: str | None = None
    seat: PlayerId | None = None
    at_least: Count | None = None


class EventsRequest(Request, frozen=True):
    """A page of the public events that follow number `after`."""

    after: Count = 0


class GamesRequest(Request, frozen=True):
    """A page of the adapter's games: the unfinished ones, and those that ended since a time."""

    ended_since: Annotated[datetime, Meta(tz=True)] | None = None
    cursor: Annotated[str, Meta(pattern="^(live|over):[0-9]{1,18}$")] | None = None


class SayRequest(Request, frozen=True):
    """A chat message. A spectator gives a name; an `id` makes a retry harmless."""

    text: Text
    token: str | None = None
    name: Name | None = None
    id: Annotated[str, Meta(max_length=128)] | None = None


class ChatRequest(Request, frozen=True):
    """A page of the kept chat messages that follow `after`."""

    after: Count = 0


class DeckRequest(Request, frozen=True):
    """A deck by name or id, or the default one, with a page of its cards unless `brief`.

    The built-in cards' captions come in `language`, or in English if the host lacks it.
    """

    deck: str | None = None
    offset: Count = 0
    brief: bool = False
    language: str = "en"


class PictureRequest(Request, frozen=True):
    """One card's picture."""

    deck: str
    card: str


class EmptyRequest(Request, frozen=True):
    """A request that needs no more than its subject."""

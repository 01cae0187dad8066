"""Which parts of the wire types are published, and where later releases may add to them."""

from collections.abc import Collection
from typing import TypeAlias

from msgspec import Struct

from dixit_gateway.specs.shapes import Family, Json, Shapes
from dixit_schemas import commands, requests, socket
from dixit_schemas.adapters import CaughtUp, Follow
from dixit_schemas.chat import ChatMessage
from dixit_schemas.club_commands import ClubCommand
from dixit_schemas.public import EventPage, KnownEvent, UnknownEvent
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.tournament_commands import TournamentCommand, TournamentCommandRequest
from dixit_schemas.tournament_results import PlayedGame, Standing
from dixit_schemas.tournament_setup import Setup
from dixit_schemas.tournament_views import Draw, TablesPage, TournamentView

# The contract's own version. Additions leave it alone, so the documents outlive a release.
VERSION = "1"
CODES = tuple(reason.value for reason in Reason)

Page: TypeAlias = EventPage[KnownEvent]
ToSocket: TypeAlias = socket.Hello | socket.Send | socket.Say | socket.Ping
FromSocket: TypeAlias = (
    socket.Update[KnownEvent]
    | socket.Changes[KnownEvent]
    | socket.Reply
    | ChatMessage
    | socket.Pong
    | Refused
)
ToFeed: TypeAlias = Follow | socket.Ping
FromFeed: TypeAlias = Page | CaughtUp | socket.Pong | Refused


class UnknownSocketMessage(Struct):
    """A message from a later release. Ignore it."""

    type: str


class UnknownFeedMessage(Struct):
    """A message from a later release. Ignore it."""

    type: str


_FAMILIES = (
    Family("Event", KnownEvent, UnknownEvent),
    Family("GameCommand", commands.GameCommand),
    Family("TournamentCommand", TournamentCommand),
    Family("ClubCommand", ClubCommand),
    Family("SocketMessage", FromSocket, UnknownSocketMessage),
    Family("FeedMessage", FromFeed, UnknownFeedMessage),
)
# Only the host's own bots, tournament service and operator may use these.
_HOST_ONLY = (
    commands.CreateTable,
    commands.AssignSeat,
    (requests.CommandRequest, "seat"),
    (requests.ViewRequest, "seat"),
    (TournamentCommandRequest, "origin"),
)
# Not `View`: released Python clients would fail on a new phase, so its list stays closed.
_GROWING = (Setup, Draw, TournamentView, TablesPage, Standing, PlayedGame)
_AMENDED: dict[tuple[type, str], Json] = {
    (Refused, "code"): {
        "description": "The examples are this release's codes. A later one may add others.",
        "type": "string",
        "examples": list(CODES),
    },
    (requests.GamesRequest, "cursor"): {
        "description": "From the page before. Its form may change.",
        "anyOf": [{"type": "string"}, {"type": "null"}],
    },
}


def shapes(prefix: str, hidden: Collection[object] = ()) -> Shapes:
    return Shapes(prefix, _FAMILIES, {*_HOST_ONLY, *hidden}, _AMENDED, _GROWING)

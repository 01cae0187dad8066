"""Adapters over HTTP: their credentials, and the socket that carries all their games."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

from dixit_schemas.ids import GameId
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.requests import Count, Stamp
from dixit_schemas.socket import ToHost

# Its value is `NAME:SECRET`. `Authorization` stays free for the token of the person acted for.
CREDENTIALS_HEADER = "Dixit-Adapter"
FOLLOW_BYTES = 4 * 2**20
# How often an adapter says that it is present.
PRESENT_SECONDS = 1

BAD_CREDENTIALS = Refused(
    Reason.BAD_CREDENTIALS,
    "These adapter credentials are wrong or revoked. "
    "The operator makes new ones with `dixit-host adapter add`.",
)
NO_GRANT = Refused(
    Reason.FORBIDDEN,
    "These credentials are for the adapter's own games. "
    "The operator grants all games with `dixit-host adapter add --all-games`.",
)


class Adapter(Struct, frozen=True, tag=True):
    """Who the host takes the caller for. Callers without credentials share the name `web`."""

    name: str
    all_games: bool


class Present(Struct, frozen=True, tag=True):
    """The host has heard that the adapter is there. If it falls silent, deadlines wait for it."""


class Follow(ToHost, frozen=True):
    """The first message on the feed socket. It says where to go on from.

    `seen` holds the last handled number of each game, `stamps` the `stamp` of that page, and
    `since` is that of the last `CaughtUp`.
    `credentials` is for callers that cannot set a header. `all_games` needs the operator's grant.

    A game with no stamp counts as gone back only if its number is past the game's end, or that
    event is too new to have been seen: later than a restore that followed `since`, or more than 16
    minutes after `since`.
    """

    seen: dict[GameId, Count] = field(default_factory=dict)
    since: Annotated[datetime, Meta(tz=True)] | None = None
    all_games: bool = False
    credentials: Annotated[str, Meta(max_length=200)] | None = None
    stamps: dict[GameId, Stamp] = field(default_factory=dict)


class CaughtUp(Struct, frozen=True, tag=True):
    """Everything up to `since` has been sent. Keep that time, and drop the games in `forget`.

    Those also in `gone` no longer exist: they were deleted, or lost in a restore. `stamps` has the
    stamps that you lacked.
    """

    since: datetime
    forget: tuple[GameId, ...]
    gone: tuple[GameId, ...] = ()
    stamps: dict[GameId, str] = {}

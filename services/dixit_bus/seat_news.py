"""What the game service tells the gateways: new events, and how each seat now sees the game.

It holds every hand. So, like the log, it never leaves the host's own NATS account, and it is no
part of the adapters' contract. The gateway only joins its pieces together, and reads none of them.
"""

from typing import Generic, TypeVar

from msgspec import Struct

from dixit_schemas.ids import GameId, Key

# The entry in `own` and in `refs` for a caller who has none.
ANYONE = ""
# Sent in place of news. Each socket then asks for itself, and is refused.
DELETED = b""

J = TypeVar("J")


class SeatNews(Struct, Generic[J], frozen=True):
    """Events `first` to `last`, and the view after event `shown`. The stamps are `EventPage`'s.

    A caller's view is three JSON objects as one: `shared`, its key's entry in `own`, and its
    adapter's entry in `refs`.
    """

    first: int
    last: int
    shown: int
    events: J
    shared: J
    own: dict[Key, J]
    refs: dict[str, J]
    follows: str | None = None
    stamp: str | None = None


def subject(game: GameId) -> str:
    return f"dixit.seats.{game}"

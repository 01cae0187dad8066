"""Telling running services to look at a game's log again."""

from nats.aio.client import Client as Nats

from dixit_schemas.ids import GameId

WAKE = "dixit.ops.wake"


async def wake(nc: Nats, game: GameId) -> None:
    """A service that is down misses nothing: it reads the index when it starts."""
    await nc.publish(f"{WAKE}.{game}")

"""Whether a tournament still needs its tables."""

from datetime import datetime

from nats.aio.client import Client as Nats


class TournamentNeeds:
    def __init__(self, nc: Nats) -> None:
        self._nc = nc

    async def needs(self, tournament: str | None, since: datetime) -> bool:
        return tournament is not None

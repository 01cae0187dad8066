"""Whether a tournament still needs its tables."""

from datetime import UTC, datetime

from cachetools import LRUCache
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unreadable
from dixit_tournament.store import ended_at


class TournamentNeeds:
    """It remembers its answers, so keep one only for a single pass."""

    def __init__(self, nc: Nats) -> None:
        self._nc = nc
        self._ends: LRUCache[str, datetime | None] = LRUCache(1_000)

    async def needs(self, tournament: str | None, since: datetime) -> bool:
        """True unless it had ended by then."""
        if tournament is None:
            return False
        if tournament not in self._ends:
            self._ends[tournament] = await self._end_of(tournament)
        end = self._ends[tournament]
        return end is None or end > since

    async def _end_of(self, tournament: str) -> datetime | None:
        try:
            return await ended_at(self._nc, tournament)
        except Unreadable:
            return None
        except LookupError:
            return datetime.min.replace(tzinfo=UTC)

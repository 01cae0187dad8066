"""How often one caller may ask, at a gateway or over NATS. docs/limits.md states each figure."""

from cachetools import LRUCache

from dixit_bus import clock
from dixit_schemas.club_commands import AddEvening, AddMembers, ClubQuery, CreateClub
from dixit_schemas.commands import CreateGame, Rematch
from dixit_schemas.replies import Reason, Refused
from dixit_schemas.requests import GamesRequest, SayRequest
from dixit_schemas.socket import Say
from dixit_schemas.subjects import ADAPTER
from dixit_schemas.tournament_commands import AddEntrants, CreateTournament

# Refusing costs time too, so whoever is refused without pause hears so this much later.
SLOWED_SECONDS = 1


class Rate:
    """So many a second, with a burst. Each caller costs one number: when they are square again."""

    def __init__(self, what: str, per_second: float, burst: int) -> None:
        self._limit = f"Too many {what}: the limit is {per_second:g} a second, in bursts of {burst}"
        self._burst = burst
        self._cost = 1 / per_second
        # The half keeps rounding from costing a burst its last request.
        self._credit = (burst + 0.5) / per_second
        self._square_at: LRUCache[str, float] = LRUCache(50_000)

    def spend(self, caller: str, count: int = 1) -> Refused | None:
        if count > self._burst:
            return Refused(Reason.TOO_LARGE, f"{self._limit}. Send fewer at a time.")
        now = clock.elapsed()
        square_at = max(self._square_at.get(caller, now), now) + count * self._cost
        if (wait := square_at - self._credit - now) > 0:
            message = f"{self._limit}. Wait a moment."
            return Refused(Reason.RATE_LIMITED, message, round(wait + 0.01, 2))
        self._square_at[caller] = square_at
        return None


def _rates(what: str, address: tuple[float, int], adapter: tuple[float, int]) -> tuple[Rate, Rate]:
    return Rate(f"{what} from this address", *address), Rate(f"{what} from this adapter", *adapter)


class Rates:
    """An address gets enough for a classroom, all loading their cards at the same bell.

    An adapter acts for many people, and gets more. Each method counts, or else gives the refusal.
    """

    def __init__(self, enabled: bool) -> None:
        self.enabled = enabled
        self._token = Rate("requests with this token", 20, 200)
        self._token_chat = Rate("chat messages", 1, 10)
        self._requests = _rates("requests", (300, 5_000), (1_000, 10_000))
        self._files = _rates("requests for the pages' files", (500, 30_000), (500, 30_000))
        self._heavy = _rates("requests for files and plans", (10, 300), (50, 1_000))
        self._games = _rates("new games", (0.5, 100), (10, 1_000))
        self._tables = _rates("tournament tables", (0.5, 250), (10, 2_500))
        self._bots = _rates("bots for tournaments", (0.05, 100), (1, 1_000))
        self._entrants = _rates("entrants", (1, 20_000), (10, 20_000))
        self._chat = _rates("chat messages", (10, 200), (100, 1_000))
        self._spectators = _rates("spectators' chat messages", (2, 30), (20, 200))
        self._lists = _rates("pages of games", (20, 500), (20, 500))
        self._clubs = _rates("pages of clubs", (20, 500), (20, 500))
        self._feeds = _rates("new feed sockets", (1, 30), (1, 30))
        self._frames = _rates("messages on sockets", (500, 5_000), (1_500, 10_000))
        self._bytes = _rates("bytes on sockets", (200_000, 1_000_000), (1_000_000, 2_000_000))
        self._refusals = _rates("refusals", (100, 500), (100, 500))

    def request(self, caller: str, token: str | None = None) -> Refused | None:
        # The token first, so that one runaway script cannot use up its classroom's share.
        return self._spend_token(self._token, token) or self._spend(self._requests, caller)

    def message(self, caller: str, message: object, token: str | None = None) -> Refused | None:
        """What a command or request costs beyond being a request."""
        match message:
            case CreateGame() | Rematch() | CreateTournament() | CreateClub() | AddEvening():
                return self._spend(self._games, caller)
            case AddEntrants(entrants):
                # Each of them brings on games, and bots play theirs with nobody there.
                bots = sum(entrant.bot for entrant in entrants)
                return self._spend(self._bots, caller, bots) or self.entrants(caller, len(entrants))
            case SayRequest(name=name) | Say(name=name):
                # Anyone can make a token up, so a spectator's proves nothing.
                return (
                    self._spend_token(self._token_chat, token)
                    or self._spend(self._spectators, caller, name is not None)
                    or self._spend(self._chat, caller)
                )
            case AddMembers(people):
                return self.entrants(caller, len(people))
            case ClubQuery():
                return self._spend(self._clubs, caller)
            case GamesRequest():
                return self._spend(self._lists, caller)
        return None

    def entrants(self, caller: str, count: int) -> Refused | None:
        return self._spend(self._entrants, caller, count)

    def table(self, caller: str) -> Refused | None:
        """Entrants can be made up, so whoever starts a round answers for its games."""
        return self._spend(self._tables, caller)

    def page_file(self, caller: str) -> Refused | None:
        return self._spend(self._files, caller)

    def heavy(self, caller: str) -> Refused | None:
        return self._spend(self._heavy, caller)

    def feed(self, caller: str) -> Refused | None:
        """Each new feed reads the whole list of games."""
        return self._spend(self._feeds, caller)

    def frame(self, caller: str) -> Refused | None:
        return self._spend(self._frames, caller)

    def socket_bytes(self, caller: str, count: int) -> Refused | None:
        return self._spend(self._bytes, caller, count)

    def slows(self, caller: str) -> bool:
        """Counts a refusal, and says whether to hold it back for `SLOWED_SECONDS`."""
        return self._spend(self._refusals, caller) is not None

    def _spend(self, rates: tuple[Rate, Rate], caller: str, count: int = 1) -> Refused | None:
        rate = rates[caller.startswith(ADAPTER)]
        return rate.spend(caller, count) if self.enabled and count else None

    def _spend_token(self, rate: Rate, token: str | None) -> Refused | None:
        # A token is the caller's own text, and must not fill memory.
        return rate.spend(token[:64]) if self.enabled and token else None

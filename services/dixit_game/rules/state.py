"""Everything that the host of a table knows."""

from datetime import datetime

from msgspec import Struct

from dixit_rules.turn import Turn
from dixit_schemas.decks import DeckInfo
from dixit_schemas.events import Away, Ending, Pause, Wait
from dixit_schemas.ids import CardId, GameId, Key, PlayerId
from dixit_schemas.rules import Rules
from dixit_schemas.scores import Reveal
from dixit_schemas.subjects import BOTS, OPERATOR, TOURNAMENT
from dixit_schemas.views import Phase


class Caller(Struct, frozen=True):
    """Who asks: the adapter that NATS vouches for, and a token's key or a bot's seat."""

    adapter: str
    key: Key | None = None
    seat: PlayerId | None = None


class SeatState(Struct, frozen=True):
    id: PlayerId
    name: str
    key: Key | None
    adapter: str
    ref: str | None = None
    bot: bool = False
    away: Away | None = None
    missed: int = 0
    # The round and the wait whose deadline it missed last.
    late_for: tuple[int, Wait] | None = None
    # Whether the clock, and not the owner, ended that wait.
    timed_out: bool = False
    # When the owner last had a bot take over from a person who may be there.
    sent_away: datetime | None = None
    ticket: Key | None = None
    score: int = 0
    hand: tuple[CardId, ...] = ()
    # Its turns as storyteller that are over, whether scored or passed.
    turns: int = 0
    # It joined late, and has not yet been in a scored round.
    new: bool = False

    @property
    def played_by_bot(self) -> bool:
        return self.bot or self.away is not None


class Game(Struct, frozen=True, kw_only=True):
    id: GameId
    turn: Turn
    deck: DeckInfo
    seed: str
    created: datetime
    owner: Key | None
    adapter: str
    ref: str | None
    tournament: str | None
    adapters: frozenset[str]
    language: str = "en"
    erasures: int = 0
    forked: bool = False
    owner_left: bool = False

    seats: dict[PlayerId, SeatState] = {}
    seats_ever: int = 0
    # A name, since in the lobby the seat goes too.
    last_to_leave: str = ""
    removed: frozenset[Key] = frozenset()

    paused: Pause | None = None
    deadline: datetime | None = None
    # When a turn last moved on, or the game was paused, resumed or handed over.
    still_since: datetime | None = None
    # Turns that are over, whether scored or passed.
    turns: int = 0
    # People's seats for which a bot has moved in this turn.
    stand_ins: frozenset[PlayerId] = frozenset()
    pile_size: int = 0
    # The cards that were dealt in the games before a rematch, and in this one.
    seen: tuple[CardId, ...] = ()
    drawn: tuple[CardId, ...] = ()
    dealt: bool = False
    last_round_called: bool = False
    reveal: Reveal | None = None

    ending: Ending | None = None
    ended: datetime | None = None
    winners: tuple[PlayerId, ...] = ()
    rematch: GameId | None = None

    @property
    def rules(self) -> Rules:
        return self.turn.rules

    @property
    def phase(self) -> Phase:
        return self.turn.phase

    @property
    def round(self) -> int:
        return self.turn.round

    @property
    def awaited(self) -> tuple[PlayerId, ...]:
        return self.turn.awaited

    def seat_with(self, key: Key | None) -> SeatState | None:
        for seat in self.seats.values():
            if key and seat.key == key:
                return seat
        return None

    def seat_of(self, caller: Caller) -> SeatState | None:
        """The seat that the caller may see and play."""
        if caller.adapter != BOTS:
            return self.seat_with(caller.key)
        seat = self.seats.get(caller.seat or "")
        return seat if seat and seat.played_by_bot else None

    def is_owner(self, caller: Caller) -> bool:
        if caller.adapter == TOURNAMENT:
            return self.tournament is not None
        return caller.adapter == OPERATOR or (caller.key is not None and caller.key == self.owner)

    @property
    def people(self) -> list[SeatState]:
        """The seats that a person is playing."""
        return [seat for seat in self.seats.values() if not seat.played_by_bot]

"""How long a game and an event last when everyone at a table tells equally often."""

from collections.abc import Iterable

from msgspec import Struct

from dixit_tournament.errors import TournamentError
from dixit_tournament.seating.tables import Round

_HAND = 6
_TURNS_AIMED_AT = 12


class Pace(Struct, frozen=True):
    """The defaults are assumptions, chosen so that five players take about half an hour."""

    turn_seconds: int = 90
    seconds_per_player: int = 15
    break_minutes: int = 10


class Length(Struct, frozen=True):
    round_minutes: tuple[int, ...]
    total_minutes: int


def cards_needed(players: int) -> int:
    """For the hands and one refill. Three players hold seven cards and play two decoys."""
    return 3 * (_HAND + 1) + 5 if players == 3 else players * (_HAND + 1)


def turns_in_pile(players: int, cards: int = 84) -> int:
    """A classic game ends with the turn after which the last card is drawn."""
    return max(0, -(-(cards - _HAND * players) // players))


def tellings_each(
    players: int, preset: str = "classic", cards: int = 84, wanted: int | None = None
) -> int:
    """How often each tells: as wanted or up to twelve turns in all, if a classic pile allows."""
    tellings = wanted or max(1, _TURNS_AIMED_AT // players)
    if preset == "classic":
        tellings = min(tellings, turns_in_pile(players, cards) // players)
    if not tellings:
        raise TournamentError(f"{cards} cards are too few for {players} players to tell once each.")
    return tellings


def estimate_length(
    rounds: Iterable[Round],
    preset: str = "classic",
    cards: int = 84,
    pace: Pace | None = None,
    tellings: int | None = None,
) -> Length:
    """Each round lasts as long as its slowest table, with a break before the next."""
    pace = pace or Pace()

    def minutes(players: int) -> int:
        turns = players * tellings_each(players, preset, cards, tellings)
        return -(-turns * (pace.turn_seconds + players * pace.seconds_per_player) // 60)

    each = tuple(max(map(minutes, set(map(len, round_.tables))), default=0) for round_ in rounds)
    return Length(each, sum(each) + pace.break_minutes * max(0, len(each) - 1))

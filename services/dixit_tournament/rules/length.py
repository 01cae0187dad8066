"""How long a game and an event last when everyone at a table tells equally often."""

from collections.abc import Iterable

from msgspec import Struct

from dixit_rules.presets import PRESETS, renewed
from dixit_rules.versions import way_of
from dixit_tournament.errors import TournamentError
from dixit_tournament.seating.tables import Round

_TURNS_AIMED_AT = 12


class Pace(Struct, frozen=True):
    """The defaults are assumptions, chosen so that five players take about half an hour."""

    turn_seconds: int = 90
    seconds_per_player: int = 15
    break_minutes: int = 10


class Length(Struct, frozen=True):
    round_minutes: tuple[int, ...]
    total_minutes: int


def turns_in_pile(players: int, preset: str = "classic", cards: int = 84) -> int | None:
    """The most turns that the deck allows; None if the discards are shuffled in."""
    rules = renewed(PRESETS[preset])
    pile = max(0, cards - players * rules.hand_for(players))
    return way_of(rules).rounds_in(rules, players, pile)


def deck_serves(players: int, preset: str, cards: int) -> bool:
    """Whether a table of that size can start, and everyone at it tell once."""
    rules, turns = renewed(PRESETS[preset]), turns_in_pile(players, preset, cards)
    enough = cards >= way_of(rules).cards_needed(rules, players)
    return enough and (turns is None or turns >= players)


def tellings_each(
    players: int, preset: str = "classic", cards: int = 84, wanted: int | None = None
) -> int:
    """How often each tells: as wanted or up to twelve turns in all, if the pile allows."""
    tellings = wanted or max(1, _TURNS_AIMED_AT // players)
    if (turns := turns_in_pile(players, preset, cards)) is not None:
        tellings = min(tellings, turns // players)
    if not tellings:
        raise TournamentError(
            f"{cards} cards are too few for {players} players to tell once each.",
            "small_deck",
            count=cards,
            players=players,
        )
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

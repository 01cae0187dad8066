"""Games a day, waits, abandonment, and the cards that are found too seldom or too often."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import accumulate
from math import sqrt
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from dixit_bus.store.policy import DESERTED_AFTER
from dixit_operator.search import queries
from dixit_operator.search.clock_times import local
from dixit_operator.search.database import Database
from dixit_operator.search.figures import Figures, seconds_in
from dixit_operator.search.rows import GameRow
from dixit_schemas.ids import CardId, DeckId

MOST_DAYS = 3660
FEWEST_TELLINGS = 5

_PHASES = "lobby", "clue", "submit", "vote"
_SERVICES = "game", "deck", "scoring"
_CARDS_LISTED = 6
# By chance alone, one card in 370 is this many standard errors from the average.
_BEYOND_CHANCE = 3

Outcome = Literal["finished", "abandoned", "deserted", "never_started", "unfinished"]


class Outcomes(Struct):
    """A `deserted` game has not ended, but everyone has left it or it has lain still for a week."""

    finished: int = 0
    abandoned: int = 0
    deserted: int = 0
    never_started: int = 0
    unfinished: int = 0


class Day(Struct):
    date: str
    games: int
    outcomes: Outcomes


class Waits(Struct, frozen=True):
    """In seconds, to within 5%."""

    name: str
    count: int
    median: float
    p90: float
    p99: float


class Abandonment(Struct, frozen=True):
    """`share` is of the games that were started and are no longer played.

    `by_round` counts those that were abandoned or deserted in round 1, 2 and so on.
    """

    share: float | None
    by_round: list[int]


class CardStats(Struct, frozen=True):
    """As the storyteller's card. `found` is the share of voters who found it, averaged over rounds.

    `nobody` and `everyone` count the rounds in which so many found it.
    """

    card: CardId
    deck: DeckId
    told: int
    found: float
    nobody: int
    everyone: int
    beyond_chance: bool


class Cards(Struct, frozen=True):
    """`found` is the average of all cards. Those that differ from it most surely come first."""

    found: float | None
    seldom: list[CardStats]
    often: list[CardStats]


class Stats(Struct, frozen=True):
    """Of the games that were created on these `days`. Forks are left out."""

    games: int
    rounds: int
    outcomes: Outcomes
    days: list[Day]
    phases: list[Waits]
    services: list[Waits]
    abandonment: Abandonment
    cards: Cards


def stats(
    database: Database, wanted: queries.Wanted, days: int, now: datetime, zone: tzinfo | None
) -> Stats:
    """Up to today. No `zone` means the system's own."""
    today = now.astimezone(zone).date()
    dates = [today - timedelta(days=ago) for ago in reversed(range(days))]
    since = datetime.combine(dates[0], time(), zone).astimezone(now.tzinfo)
    return add_up(queries.figures(database, replace(wanted, since=since)), dates, now, zone)


def add_up(
    games: Iterable[Figures], dates: list[date], now: datetime, zone: tzinfo | None
) -> Stats:
    outcomes = {day: Counter[Outcome]() for day in dates}
    waits = defaultdict[str, bytearray](bytearray)
    told, decks = Counter[tuple[CardId, int, int]](), dict[CardId, DeckId]()
    rounds, given_up = 0, Counter[int]()
    for one in games:
        game = one.game
        if game.fork_of or (day := local(game.created, zone).date()) not in outcomes:
            continue
        outcomes[day][outcome := _outcome(game, now)] += 1
        rounds += game.rounds
        given_up[game.rounds] += outcome in ("abandoned", "deserted")
        for name, steps in one.waits.items():
            waits[name] += steps
        told.update(one.told)
        for card, _, _ in one.told:
            decks.setdefault(card, game.deck)
    total, lost = sum(outcomes.values(), Counter[Outcome]()), given_up.total()
    return Stats(
        total.total(),
        rounds,
        _outcomes(total),
        [Day(str(day), its.total(), _outcomes(its)) for day, its in outcomes.items()],
        [_waits(name, waits[name]) for name in _PHASES if name in waits],
        [_waits(name, waits[name]) for name in _SERVICES if name in waits],
        Abandonment(
            lost / over if (over := lost + total["finished"]) else None,
            [given_up[before] for before in range(max(+given_up, default=-1) + 1)],
        ),
        _cards(told, decks),
    )


def _outcome(game: GameRow, now: datetime) -> Outcome:
    quiet = now.timestamp() - game.updated.timestamp() >= DESERTED_AFTER.total_seconds()
    if game.ending:
        over: Outcome = "abandoned" if game.ending == "abandoned" else "finished"
    elif game.paused == "deserted" or (quiet and game.deadline is None):
        over = "deserted"
    else:
        return "unfinished"
    return over if game.started else "never_started"


def _outcomes(counts: Counter[Outcome]) -> Outcomes:
    return Outcomes(**{str(outcome): count for outcome, count in counts.items()})


def _waits(name: str, steps: bytearray) -> Waits:
    counts = Counter(steps)
    up_to = list(accumulate(counts[step] for step in range(256)))
    ranks = (share * len(steps) for share in (0.5, 0.9, 0.99))
    return Waits(name, len(steps), *(seconds_in(bisect_left(up_to, rank)) for rank in ranks))


def _cards(told: Counter[tuple[CardId, int, int]], decks: dict[CardId, DeckId]) -> Cards:
    """Each round is one sample, since its voters all heard the same clue."""
    shares, everything = defaultdict[CardId, Counter[float]](Counter), Counter[float]()
    for (card, finders, voters), rounds in told.items():
        shares[card][finders / voters] += rounds
        everything[finders / voters] += rounds
    if not everything:
        return Cards(None, [], [])
    average = _mean(everything)
    spread = sqrt(sum(n * (x - average) ** 2 for x, n in everything.items()) / everything.total())
    scores = {
        card: (_mean(its) - average) * sqrt(its.total()) / spread
        for card, its in shares.items()
        if its.total() >= FEWEST_TELLINGS and len(everything) > 1
    }

    def furthest(sign: int) -> list[CardStats]:
        ranked = sorted((-sign * z, card) for card, z in scores.items() if sign * z > 1e-9)
        return [
            CardStats(
                *(card, decks[card], shares[card].total(), _mean(shares[card])),
                *(shares[card][0], shares[card][1], -z >= _BEYOND_CHANCE),
            )
            for z, card in ranked[:_CARDS_LISTED]
        ]

    return Cards(average, furthest(-1), furthest(1))


def _mean(counts: Counter[float]) -> float:
    return sum(value * count for value, count in counts.items()) / counts.total()

"""How well and how fast tournaments are seated: python infra/bench/seating.py"""

import platform
import random
from collections import Counter
from time import process_time

from rich.console import Console
from rich.table import Table

from dixit_tournament.rules.placement import Scheme
from dixit_tournament.rules.results import Results, Score, TableResult
from dixit_tournament.rules.standings import compute_standings
from dixit_tournament.seating import plan_mixer, repeat_meetings, seat_mixer, seat_swiss
from dixit_tournament.seating.tables import Round, TableSizes

PLANS = [
    *[(16, 4, 5), (25, 5, 6), (36, 6, 3), (32, 4, 8), (100, 5, 8)],
    *[(15, 3, 7), (24, 4, 7), (28, 4, 9), (12, 4, 3), (2000, 5, 8), (10_000, 5, 8)],
]
ROUNDS = 6


def repeats(rounds):
    return sum(times - 1 for times in repeat_meetings(rounds).values())


def shuffled_rounds(field, sizes, rounds):
    chance = random.Random(1)
    for _ in range(rounds):
        queue = chance.sample(field, len(field))
        yield Round(tuple(tuple(queue.pop() for _ in range(n)) for n in sizes.split(len(field))))


def whole_plans():
    report = Table("Entrants", "Size", "Rounds", "Repeats", "If shuffled", "CPU s")
    for players, size, rounds in PLANS:
        field, sizes = [str(number) for number in range(players)], TableSizes(size, 3, 12)
        start = process_time()
        plan = plan_mixer(field, sizes, rounds=rounds, seed="1")
        seconds = process_time() - start
        shuffled = repeats(shuffled_rounds(field, sizes, rounds))
        report.add_row(
            *map(str, (players, size, rounds, repeats(plan), shuffled)), f"{seconds:.2f}"
        )
    return report


def event(format_, players):
    """Rounds with random scores, after each of which one entrant in a hundred leaves."""
    chance = random.Random(1)
    entrants = ranked = tuple(str(number) for number in range(players))
    past, tables, gone, slowest = [], [], set(), Counter()
    for number in range(1, ROUNDS + 1):
        present = [entrant for entrant in ranked if entrant not in gone]
        start = process_time()
        if format_ == "Swiss":
            past.append(seat_swiss(present, past, TableSizes(), seed="1"))
        else:
            past.append(seat_mixer(present, past, TableSizes(), rounds=ROUNDS, seed="1"))
        slowest |= Counter(seating=process_time() - start)
        tables += [
            TableResult(number, t, tuple(Score(e, chance.randrange(31)) for e in table))
            for t, table in enumerate(past[-1].tables, 1)
        ]
        start = process_time()
        standings = compute_standings(Results(entrants, tuple(tables)), Scheme(), seed="1")
        slowest |= Counter(standings=process_time() - start)
        ranked = [row.entrant for row in standings.rows]
        gone.update(chance.sample(present, players // 100))
    return str(repeats(past)), f"{slowest['seating']:.2f}", f"{slowest['standings']:.2f}"


def round_by_round():
    report = Table("Format", "Entrants", "Repeats", "Slowest seating, CPU s", "Standings, CPU s")
    for format_ in ("Mixer", "Swiss"):
        for players in (100, 2000, 10_000):
            report.add_row(format_, str(players), *event(format_, players))
    return report


if __name__ == "__main__":
    console = Console()
    console.print(f"Python {platform.python_version()} on {platform.machine()}")
    console.print(whole_plans())
    console.print(round_by_round())

"""A plan as plain text to print and pin up in the room."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from dixit_text.names import alphabetical
from dixit_tournament.rules.length import estimate_length, tellings_each
from dixit_tournament.seating import repeat_meetings
from dixit_tournament.seating.tables import Round

_PAGE_WIDTH = 80
_GAP = 3


def printout(plan: Sequence[Round], preset: str, seed: str) -> str:
    """`plan` has names for ids. The layout ignores the terminal, so a file prints the same."""
    sections = [
        _summary(plan, preset, seed),
        *(_round(number, round_) for number, round_ in enumerate(plan, 1)),
        _finder(plan),
    ]
    return "\n\n".join("\n".join(line.rstrip() for line in section) for section in sections)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _summary(plan: Sequence[Round], preset: str, seed: str) -> Iterator[str]:
    sizes = [len(table) for table in plan[0].tables]
    yield from _heading("Dixit tournament")
    yield (
        f"{_count(len(plan[0].field), 'entrant')}, {_count(len(plan), 'round')}, "
        f"{preset} rules, seed {seed!r}."
    )
    for size in sorted(set(sizes)):
        tellings = tellings_each(size, preset)
        often = {1: "once", 2: "twice"}.get(tellings, f"{tellings} times")
        yield (
            f"{_count(sizes.count(size), 'table')} of {size}: "
            f"everyone tells {often} ({size * tellings} turns). Seat 1 tells first."
        )
    if repeats := repeat_meetings(plan):
        yield (
            f"Meeting more than once: {_count(len(repeats), 'pair')}, "
            f"at most {max(repeats.values())} times."
        )
    else:
        yield "No two entrants meet twice."
    length = estimate_length(plan, preset)
    hours, minutes = divmod(length.total_minutes, 60)
    total = f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
    yield f"Estimated length: {length.round_minutes[0]} min a round, {total} with breaks."


def _round(number: int, round_: Round) -> Iterator[str]:
    yield from _heading(f"Round {number}")
    blocks = [
        [f"Table {t}", *(f"{seat:>2}  {name}" for seat, name in enumerate(table, 1))]
        for t, table in enumerate(round_.tables, 1)
    ]
    width = max(16, *(cell_len(line) for block in blocks for line in block)) + _GAP
    across = max(1, (_PAGE_WIDTH + _GAP) // width)
    for start in range(0, len(blocks), across):
        beside = blocks[start : start + across]
        if start:
            yield ""
        for line in range(max(map(len, beside))):
            yield "".join(_padded(b[line] if line < len(b) else "", width) for b in beside)
    if round_.byes:
        yield ""
        yield from (f"Bye: {name}" for name in round_.byes)


def _finder(plan: Sequence[Round]) -> Iterator[str]:
    names = sorted(plan[0].field, key=alphabetical)
    where = [
        {name: str(t) for t, table in enumerate(round_.tables, 1) for name in table}
        for round_ in plan
    ]
    width = max(len("Round"), *map(cell_len, names)) + 1
    across = (_PAGE_WIDTH - width) // 5 if width < _PAGE_WIDTH - 5 else 1
    yield from _heading("Find your table")
    for start in range(0, len(plan), across):
        rounds = range(start, min(len(plan), start + across))
        if start:
            yield ""
        yield _padded("Round", width) + "".join(f"{r + 1:>5}" for r in rounds)
        yield "-" * (width + 5 * len(rounds))
        for name in names:
            yield _padded(name, width) + "".join(f"{where[r].get(name, 'bye'):>5}" for r in rounds)


def _heading(title: str) -> tuple[str, str]:
    return title, "=" * len(title)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))

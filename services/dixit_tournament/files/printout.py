"""A plan as plain text to print and pin up in the room."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.cells import cell_len

from dixit_text.catalogue import Catalogue, catalogue
from dixit_text.names import alphabetical
from dixit_tournament.rules.length import estimate_length, tellings_each
from dixit_tournament.seating import repeat_meetings
from dixit_tournament.seating.tables import Round

_PAGE_WIDTH = 80
_GAP = 3


def printout(plan: Sequence[Round], preset: str, seed: str, language: str = "en") -> str:
    """`plan` has names for ids. The layout ignores the terminal, so a file prints the same."""
    words = catalogue(Path(__file__).parents[1] / "strings", "printout", language)
    sections = [
        _summary(plan, preset, seed, words),
        *(_round(number, round_, words) for number, round_ in enumerate(plan, 1)),
        _finder(plan, words),
    ]
    return "\n\n".join("\n".join(line.rstrip() for line in section) for section in sections)


def _summary(plan: Sequence[Round], preset: str, seed: str, words: Catalogue) -> Iterator[str]:
    sizes = [len(table) for table in plan[0].tables]
    entrants, rounds = words("entrants", count=len(plan[0].field)), words("rounds", count=len(plan))
    yield from _heading(words("title"))
    yield words("summary", entrants=entrants, rounds=rounds, preset=preset, seed=repr(seed))
    for size in sorted(set(sizes)):
        tellings = tellings_each(size, preset)
        yield words(
            "telling",
            tables=words("tables", count=sizes.count(size), size=size),
            often=words({1: "once", 2: "twice"}.get(tellings, "times"), count=tellings),
            turns=words("turns", count=size * tellings),
        )
    if repeats := repeat_meetings(plan):
        times = words("times", count=max(repeats.values()))
        yield words("repeats", pairs=words("pairs", count=len(repeats)), times=times)
    else:
        yield words("no_repeats")
    length = estimate_length(plan, preset)
    hours, minutes = divmod(length.total_minutes, 60)
    total = words("minutes", minutes=minutes)
    if hours:
        total = words("hours", hours=hours, minutes=f"{minutes:02}")
    yield words("length", round=words("minutes", minutes=length.round_minutes[0]), total=total)


def _round(number: int, round_: Round, words: Catalogue) -> Iterator[str]:
    yield from _heading(words("round", round=number))
    blocks = [
        [
            words("table", table=str(t)),
            *(f"{seat:>2}  {name}" for seat, name in enumerate(table, 1)),
        ]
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
        yield from (words("bye", name=name) for name in round_.byes)


def _finder(plan: Sequence[Round], words: Catalogue) -> Iterator[str]:
    names = sorted(plan[0].field, key=alphabetical)
    where = [
        {name: str(t) for t, table in enumerate(round_.tables, 1) for name in table}
        for round_ in plan
    ]
    heading, bye = words("finder.round"), words("finder.bye")
    width = max(cell_len(heading), *map(cell_len, names)) + 1
    across = (_PAGE_WIDTH - width) // 5 if width < _PAGE_WIDTH - 5 else 1
    yield from _heading(words("finder"))
    for start in range(0, len(plan), across):
        rounds = range(start, min(len(plan), start + across))
        if start:
            yield ""
        yield _padded(heading, width) + "".join(f"{r + 1:>5}" for r in rounds)
        yield "-" * (width + 5 * len(rounds))
        for name in names:
            yield _padded(name, width) + "".join(f"{where[r].get(name, bye):>5}" for r in rounds)


def _heading(title: str) -> tuple[str, str]:
    return title, "=" * cell_len(title)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))

"""Statistics, plotted in a terminal."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from textwrap import shorten

from msgspec.structs import asdict
from rich.console import Console
from rich.text import Text

from dixit_adapters.plain_text import plain
from dixit_cli.output.amounts import counted
from dixit_operator.analysis.stats import FEWEST_TELLINGS, Abandonment, CardStats, Day, Stats, Waits
from dixit_schemas.ids import CardId

_RISING, _WIDENING = " ▁▂▃▄▅▆▇█", " ▏▎▍▌▋▊▉█"
_HEIGHT, _BAR, _WIDEST = 6, 24, 100
_COLOUR = "yellow"


def show(out: Console, stats: Stats, captions: Mapping[CardId, str]) -> None:
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    totals = f"{counted(stats.games, 'game')} and {counted(stats.rounds, 'round')}"
    out.print(Text(f"{totals}, from {stats.days[0].date} to {stats.days[-1].date}."))
    for part in (
        _days(stats.days, width),
        _waits("Waiting for players", stats.phases),
        _waits("Waiting for services", stats.services),
        _outcomes(stats),
        _abandonment(stats.abandonment, width),
        _cards("Found least often", stats.cards.seldom, captions, width),
        _cards("Found most often", stats.cards.often, captions, width),
        _about_cards(stats),
    ):
        if lines := list(part):
            out.print("", *lines, sep="\n")


def _days(days: Sequence[Day], width: int) -> Iterator[Text]:
    each = ceil(len(days) / max(width - 10, 1))
    groups = [days[start : start + each] for start in range(0, len(days), each)]
    averaged = f", averaged over {each} days" if each > 1 else ""
    yield Text(f"Games a day{averaged}", "bold")
    heights = [sum(day.games for day in group) / len(group) for group in groups]
    yield from _columns(heights, days[0].date, days[-1].date, width, _HEIGHT)


def _columns(values: Sequence[float], first: str, last: str, width: int, rows: int) -> list[Text]:
    top, room = max(values), max(min((width - 10) // len(values), 3), 1)
    eighths = [ceil(8 * rows * value / top) for value in values]
    lines = []
    for row in reversed(range(rows)):
        blocks = (_RISING[min(max(height - 8 * row, 0), 8)] for height in eighths)
        drawn = "".join((block * max(room - 1, 1)).ljust(room) for block in blocks)
        label = f"{round(top, 1):,g}" if row == rows - 1 else ""
        lines.append(Text.assemble((f"{label:>7} │", "dim"), (drawn.rstrip(), _COLOUR)))
    span = room * len(values)
    ends = first if first == last else f"{first} {last:>{max(span - len(first) - 1, 0)}}"
    return [*lines, Text(f"{0:>7} └{'─' * span}", "dim"), Text(f"{'':9}{ends}", "dim")]


def _bar(share: float, length: int = _BAR) -> Text:
    whole, part = divmod(ceil(8 * length * share), 8)
    return Text(("█" * whole + _WIDENING[part].strip()).ljust(length), _COLOUR)


def _waits(title: str, waits: Sequence[Waits]) -> Iterator[Text]:
    if waits:
        header = f"{'Median':>8}{'90%':>9}{'99%':>9}{'Waits':>12}"
        yield Text.assemble((f"{title:<{_BAR + 12}}", "bold"), (header, "dim"))
    for wait in waits:
        times = f"{_time(wait.median):>8}{_time(wait.p90):>9}{_time(wait.p99):>9}"
        bar = _bar(wait.median / max(other.median for other in waits))
        yield Text.assemble(f"  {wait.name:<10}", bar, f"{times}{wait.count:>12,}")


def _time(seconds: float) -> str:
    units = ("d", 86_400, 2), ("h", 3_600, 2), ("min", 60, 2), ("s", 1, 1), ("ms", 0.001, 0)
    unit, size = next((unit, size) for unit, size, least in units if seconds >= least * size)
    return f"{float(f'{seconds / size:.2g}'):g} {unit}"


def _outcomes(stats: Stats) -> Iterator[Text]:
    yield Text("How games ended", "bold")
    for name, count in asdict(stats.outcomes).items():
        share = count / stats.games
        figures = f"{share:>8.0%}{count:>9,}"
        yield Text.assemble(f"  {name.replace('_', ' '):<14}", _bar(share, _BAR - 4), figures)


def _abandonment(abandonment: Abandonment, width: int) -> Iterator[Text]:
    if rounds := abandonment.by_round:
        yield Text(f"Abandoned or deserted: {abandonment.share:.1%} of the games played", "bold")
        last = f"round {len(rounds)}"
        if len(rounds) > (room := max(width - 10, 2)):
            rounds, last = [*rounds[: room - 1], sum(rounds[room - 1 :])], f"round {room}+"
        yield from _columns(rounds, "round 1", last, width, _HEIGHT // 2)


def _cards(
    title: str, cards: Sequence[CardStats], captions: Mapping[CardId, str], width: int
) -> Iterator[Text]:
    if cards:
        yield Text.assemble((f"{title:<32}", "bold"), (f"{'Found':>5}{'Told':>8}", "dim"))
    for card in cards:
        caption = shorten(plain(captions.get(card.card, "")), max(width - 48, 10), placeholder="…")
        figures = f"{card.found:>5.0%}{card.told:>8,} {'!' if card.beyond_chance else ' '} "
        yield Text.assemble(f"  {plain(card.card):<18}", _bar(card.found, 12), figures, caption)


def _about_cards(stats: Stats) -> Iterator[Text]:
    if stats.cards.seldom or stats.cards.often:
        average = f"On average {stats.cards.found:.0%} of voters find a card."
        yield Text(f"{average} ! is more than chance explains.", "dim")
    else:
        yield Text(f"No card stands out yet. One must be told {FEWEST_TELLINGS} times.", "dim")

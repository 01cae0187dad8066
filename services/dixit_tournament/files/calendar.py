"""The rounds' set times as an iCalendar file."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta

from dixit_schemas.tournament_results import Stage
from dixit_schemas.tournament_views import TournamentView
from dixit_tournament.errors import TournamentError
from dixit_tournament.rules.length import estimate_length
from dixit_tournament.seating.tables import Round

CALENDAR_TYPE = "text/calendar; charset=utf-8"

_TITLES = {"qualifying": "Round {round}", "semifinal": "Semi-finals", "final": "Final"}


def calendar_file(view: TournamentView, url: str, titles: Mapping[str, str] = _TITLES) -> bytes:
    """A later file updates an earlier one's entries. Raises `TournamentError` if it has none."""
    from icalendar import Calendar, Event  # Slow to import, and seldom needed.

    calendar = Calendar()
    calendar.add("prodid", "-//dixit-host//tournament//EN")
    calendar.add("version", "2.0")
    for round, start, end in _rounds(view):
        title = titles[_stage(view, round)].replace("{round}", str(round))
        event = Event()
        event.add("uid", f"{view.tournament}-{round}@dixit-host")
        event.add("sequence", view.number)
        event.add("dtstamp", view.time.astimezone(UTC))
        event.add("dtstart", start.astimezone(UTC))
        event.add("dtend", end.astimezone(UTC))
        event.add("summary", f"{view.name}: {title}")
        event.add("url", f"{url}/t/{view.tournament}")
        calendar.add_component(event)
    if not calendar.subcomponents:
        raise TournamentError("No round has a set time.", "no_set_times")
    return bytes(calendar.to_ical())


def _rounds(view: TournamentView) -> Iterator[tuple[int, datetime, datetime]]:
    setup = view.setup
    table = Round((("",) * setup.table_size,))
    usual = 60 * estimate_length([table], setup.preset, tellings=setup.turns_each).total_minutes
    length = timedelta(seconds=setup.round_seconds or usual)
    starts = setup.starts[: _most_rounds(view)]
    for round, start in enumerate(starts, 1):
        if start:
            yield (
                round,
                start,
                min([start + length, *(x for x in starts[round:] if x and x > start)]),
            )


def _most_rounds(view: TournamentView) -> int:
    """Before anyone has entered, the view counts on no semi-finals."""
    closing = ("none", "final", "semifinals").index(view.setup.finish)
    return view.rounds if view.round else view.setup.rounds + closing


def _stage(view: TournamentView, round: int) -> Stage:
    if round <= view.setup.rounds:
        return "qualifying"
    return "final" if round == _most_rounds(view) else "semifinal"

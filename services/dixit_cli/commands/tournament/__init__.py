"""`dixit-host tournament`."""

import click

from dixit_cli.commands.tournament import (
    creating,
    directing,
    entering,
    planning,
    scoring,
    seating,
    showing,
    stored,
    timing,
)
from dixit_cli.sections import Sections

_SECTIONS = {
    "Preparing": (
        *(planning.plan, creating.create, creating.set_, timing.calendar),
        *(creating.organiser_link, creating.helper),
    ),
    "Entrants": (
        *(entering.add, entering.admit, showing.entrants, entering.links),
        *(entering.reissue, entering.edit, entering.check_in, entering.drop, entering.clear),
    ),
    "Rounds": (
        *(seating.seat, seating.swap, seating.move_table, seating.start, seating.take_back),
        *(showing.status, showing.tables, directing.table, directing.announce),
        *(directing.pause, directing.resume, directing.extend, directing.call_time, directing.end),
    ),
    "Results": (
        *(scoring.result, scoring.results, showing.standings, scoring.history),
        *(directing.penalise, directing.correct),
        *(directing.disqualify, directing.reinstate),
    ),
    "The host": (stored.list_, stored.delete),
}


@click.group(cls=Sections, sections=_SECTIONS)
def tournament() -> None:
    """Plan and run tournaments.

    \b
    With a host running:
      dixit-host tournament create "Spring Open" roster.csv
      dixit-host tournament links ID links.csv    # mail these
      dixit-host tournament start ID              # once for each round
      dixit-host tournament standings ID results.xlsx

    An organiser can also do all this in a browser, from /t/new.
    """

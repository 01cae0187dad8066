"""What the commands that ask the search share. Run by itself, it brings the search up to date."""

import functools
import sys
import time
from collections.abc import Callable
from datetime import datetime, timedelta, tzinfo
from typing import Any, TypeVar, get_args

import click
from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.errors import SetupError, Unavailable
from dixit_bus.jetstream.server import connected
from dixit_cli.options import Callback, Target, target_options, with_options
from dixit_cli.output.amounts import read_seconds
from dixit_cli.running import run
from dixit_cli.supervisor.folder import SEARCH
from dixit_operator.search import opening
from dixit_operator.search.clock_times import period
from dixit_operator.search.database import Database
from dixit_operator.search.queries import Wanted
from dixit_schemas.listing import GameState
from dixit_schemas.replies import Refused
from dixit_tournament.rules.timetable import zone_named

T = TypeVar("T")

_SILENT_SECONDS = 1


def _ago(text: str) -> datetime:
    try:
        return now() - timedelta(seconds=read_seconds(text))
    except ValueError as error:
        raise ValueError("give a length of time, such as 30d, 12h or 90m") from error


def _zone(name: str) -> tzinfo:
    if isinstance(zone := zone_named(name), Refused):
        raise ValueError(zone.message)
    return zone


adapter_option = click.option(
    "--adapter", metavar="NAME", help="Created or joined through it, such as web or discord."
)
tournament_option = click.option(
    "--tournament", "--event", metavar="ID_OR_NAME", help="Its tables. Any part of a name will do."
)
zone_option = click.option(
    "--time-zone", "zone", type=_zone, metavar="ZONE", help="By default this machine's."
)


def search_options(command: Callback) -> Callback:
    """Adds the options that choose games, and passes them on as `wanted` and `zone`."""

    @functools.wraps(command)
    def with_wanted(
        states: tuple[str, ...], around: str | None, zone: tzinfo | None, **rest: Any
    ) -> Any:
        names = "players", "clue", "adapter", "tournament", "since", "before"
        chosen = {name: rest.pop(name) for name in names}
        if around is not None:
            try:
                start, chosen["created_before"] = period(around, now(), zone)
            except ValueError as error:
                raise click.BadParameter(str(error), param_hint="--around") from error
            chosen["since"] = max(start, chosen["since"] or start)
        return command(wanted=Wanted(states=frozenset(states), **chosen), zone=zone, **rest)

    return with_options(
        with_wanted,
        click.option(
            "--player",
            "players",
            multiple=True,
            metavar="NAME",
            help="Any part of a name. Repeat it for those who played together.",
        ),
        click.option("--clue", metavar="TEXT", help="Any part of a clue."),
        click.option(
            "--around",
            metavar="WHEN",
            help='Under way then: "21:00 last night", "friday", "2030-05-18 19:00".',
        ),
        zone_option,
        adapter_option,
        tournament_option,
        click.option(
            "--state",
            "states",
            type=click.Choice(get_args(GameState), case_sensitive=False),
            multiple=True,
            help="May be repeated.",
        ),
        click.option(
            "--newer-than",
            "since",
            type=_ago,
            metavar="TIME",
            help="Changed within this time, as 2h.",
        ),
        click.option(
            "--older-than",
            "before",
            type=_ago,
            metavar="TIME",
            help="Unchanged for this time, as 30d.",
        ),
    )


async def ask(nc: Nats, target: Target, question: Callable[[Database], T]) -> T:
    """If the search has far to catch up, it says so."""
    speak_at, spoken, live = time.monotonic() + _SILENT_SECONDS, False, sys.stderr.isatty()

    def report(share: float) -> None:
        nonlocal spoken
        if time.monotonic() > speak_at and (live or not spoken):
            line = f"Bringing the search up to date: {share:.0%}"
            click.echo(f"\r{line} " if live else line, err=True, nl=not live)
            spoken = True

    try:
        return await opening.ask(nc, target.folder.make(SEARCH), question, report)
    finally:
        if spoken and live:
            click.echo("\r\x1b[K", err=True, nl=False)


@click.command()
@target_options
def _catch_up(target: Target) -> None:
    async def catch_up() -> None:
        async with connected(target.server()) as nc:
            await opening.ask(nc, target.folder.make(SEARCH), lambda _: None)

    try:
        run(catch_up())
    except (SetupError, Unavailable) as error:
        sys.exit(f"The search was not brought up to date. {error}")


if __name__ == "__main__":
    _catch_up()

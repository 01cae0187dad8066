"""Rounds at set times, and their calendar file."""

import re
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import click

from dixit_cli.commands.tournament.common import (
    Session,
    force_option,
    save,
    subcommand,
    tournament_argument,
    url_option,
)
from dixit_schemas.replies import Refused
from dixit_schemas.tournament_setup import Setup
from dixit_tournament.files.calendar import calendar_file
from dixit_tournament.rules.timetable import zone_named

_WHEN = re.compile(r"(?:(\d{4}-\d\d-\d\d)[ T]+)?(\d\d?)(:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d)?)")


def with_set_times(chosen: dict[str, Any], setup: Setup, seated: int = 0) -> dict[str, Any]:
    """The typed `starts` are those of the rounds to come. A time alone is on the day before it."""
    if "starts" not in chosen:
        return chosen
    zone = chosen.get("time_zone") or setup.time_zone or _own_zone()
    if isinstance(known := zone_named(zone), Refused):
        raise click.UsageError(known.message)
    day = datetime.now(known).date()
    starts = [*setup.starts, *[None] * seated][:seated]
    for typed in chosen["starts"]:
        starts.append(start := None if typed.lower() == "off" else _read(typed, day))
        day = start.date() if start else day
    return chosen | {"starts": tuple(starts), "time_zone": zone}


def _read(typed: str, day: date) -> datetime:
    try:
        if parts := _WHEN.fullmatch(typed.strip()):
            day = date.fromisoformat(parts[1]) if parts[1] else day
            return datetime.combine(day, time.fromisoformat(parts[2].zfill(2) + parts[3]))
    except ValueError:
        pass
    raise click.UsageError(f"Write --start-at as '2030-05-18 19:00' or 19:00, not {typed!r}.")


def _own_zone() -> str:
    from tzlocal import get_localzone_name  # Few commands need it.

    try:
        if name := get_localzone_name():
            return name
    except (KeyError, ValueError):
        pass
    raise click.UsageError("This machine's time zone is unknown. Give --time-zone.")


@subcommand
@tournament_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), required=False)
@force_option
@url_option
async def calendar(
    session: Session, id: str, file: Path | None, force: bool, url: str | None
) -> None:
    """Export the rounds' set times as a calendar file.

    Example: dixit-host tournament calendar ID rounds.ics
    """
    content = calendar_file(await session.view(id), session.url(url))
    if file is None:
        return click.echo(content, nl=False)
    save(file, content, force)
    return session.show({"file": str(file)}, f"Wrote {file}.")

"""dixit-host erase"""

import asyncio
from collections.abc import Sequence
from pathlib import Path

import click

from dixit_adapters.plain_text import plain
from dixit_bus.errors import SetupError
from dixit_cli.confirming import yes_option
from dixit_cli.game_arguments import game_id, json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.output.amounts import counted
from dixit_cli.running import run
from dixit_cli.supervisor import embedded
from dixit_cli.supervisor.erasures import Erasure, Erasures, spare_copies
from dixit_cli.supervisor.folder import Folder
from dixit_cli.supervisor.store import Store
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.erasure.search import find
from dixit_operator.erasure.traces import Person, Role, Trace, names_in
from dixit_operator.erasure.wording import Mentions
from dixit_schemas.names import name_key

_PLACES: dict[Role, str] = {
    "player": "game",
    "speaker": "chat",
    "entrant": "tournament",
    "helper": "tournament",
    "member": "club",
}
_LARGEST_FILE_SEARCHED = 16 * 2**20
_NOT_REACHED = (
    "Not reached: backups, exports, captured logs, pictures in decks, and what adapters and "
    "browsers have stored or posted. After restoring an older backup, erase again."
)


@click.command()
@click.option("--name", help="The person's name, in any letter case.")
@click.option(
    "--in",
    "places",
    type=game_id,
    multiple=True,
    metavar="ID",
    help="Of namesakes, only the one in this game, tournament or club. It can be repeated.",
)
@click.option("--deleted", is_flag=True, help="Erase nobody, but wipe what has been deleted now.")
@click.option("--dry-run", is_flag=True, help="Show what was found, and change nothing.")
@yes_option
@json_option
@target_options
def erase(
    name: str | None,
    places: Sequence[str],
    deleted: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
    target: Target,
) -> None:
    """Erase a person from every game, tournament and club, and from the disk.

    Their games keep their scores, and play on. A running host pauses while its store is copied.
    Without --in, everyone who has the name is erased.

    Example: dixit-host erase --name "Ana Lima"
    """
    if deleted == (name is not None) or (deleted and places):
        raise click.UsageError("Give either --name, perhaps with --in, or --deleted.")
    if name is not None and not name_key(name):
        raise click.UsageError("The name is blank.")
    _refuse_own_server(target)
    people = run(_find(target, name, places))
    traces, copies = [trace for person in people for trace in person], spare_copies(target.folder)
    for line in _findings(people, copies):
        click.echo(plain(line), err=as_json)
    holders: list[Path] = []
    if not dry_run:
        if not yes:
            pause = " The host will pause meanwhile." if target.folder.running() else ""
            click.confirm(f"This cannot be undone.{pause} Erase?", abort=True, err=True)
        run(_erase(target, Erasure(name, tuple(trace.id for trace in traces))))
        holders = _files_that_mention(target.folder, traces)
    if as_json:
        found = [[_as_json(trace) for trace in person] for person in people]
        files = {"removed": list(map(str, copies)), "still_named_in": list(map(str, holders))}
        print_json({"erased": not dry_run, "people": found} | files)
    elif not dry_run:
        count = counted(len({trace.place for trace in traces}), "place")
        click.echo(f"Erased from {count}." if name else "What was deleted is wiped.")
        for path in holders:
            click.echo(plain(f"This file was left as it is, and still has the name: {path}"))
        click.echo(_NOT_REACHED)


def _refuse_own_server(target: Target) -> None:
    server = target.find()
    if server and not embedded.is_embedded(target.folder, server):
        raise SetupError(
            "The files of your own NATS server are out of reach, so nothing was erased. Restore a "
            "backup into an empty data folder, erase there, and move that to an empty server: "
            "see docs/erasing.md."
        )
    if server and not Store(target.folder).is_recorded:
        raise SetupError("An earlier release is running on this folder. Stop it first.")


async def _find(target: Target, name: str | None, places: Sequence[str]) -> list[Person]:
    async with reach(target) as nc:
        if name is None:
            return []
        people = await find(nc, name)
    if not people:
        raise SetupError(
            f"Nobody on this host is called {name}. Nothing was changed. If their games were "
            "deleted, `dixit-host erase --deleted` wipes those from the disk."
        )
    for place in set(places) - {trace.place for person in people for trace in person}:
        raise SetupError(f"Nobody called {name} is in {place}. Nothing was changed.")
    return [x for x in people if not places or any(trace.place in places for trace in x)]


def _findings(people: Sequence[Person], copies: Sequence[Path]) -> list[str]:
    lines = []
    for person in people:
        lines.append(" / ".join(sorted(names_in(person))))
        seated = {trace.place for trace in person if trace.role == "player"}
        shown = [t for t in person if t.role != "speaker" or t.place not in seated]
        lines += [f"  {_PLACES[t.role]:<10}  {t.place}  {t.about}" for t in shown]
    if len(people) > 1:
        lines.append(f"These {len(people)} may be namesakes. To choose among them, give --in ID.")
    return lines + [f"This spare copy goes too: {path}" for path in copies]


def _as_json(trace: Trace) -> dict[str, object]:
    place = {"kind": _PLACES[trace.role], "id": trace.place}
    return {**place, "names": sorted(trace.names), "about": trace.about}


async def _erase(target: Target, erasure: Erasure) -> None:
    folder, erasures = target.folder, Erasures(target.folder)
    id = erasures.ask(erasure)
    click.echo("Erasing. If this is interrupted, the host finishes it.", err=True)
    while (outcome := erasures.take_outcome(id)) is None:
        if folder.running():
            await asyncio.sleep(0.05)
            continue
        try:
            async with reach(Target(folder, None)):
                pass
        except SetupError as error:
            if not folder.running():
                raise SetupError(f"{error} The next start finishes the erasure.") from error
    while erasures.pause.exists() and folder.running():
        await asyncio.sleep(0.05)
    if outcome.failure:
        raise SetupError(outcome.failure)


def _files_that_mention(folder: Folder, traces: Sequence[Trace]) -> list[Path]:
    """Such as a roster or an export that was saved in the data folder."""
    mentions = Mentions(names_in(traces))
    found = []
    for file in sorted([*folder.path.glob("*"), *folder.path.glob("*/*")]):
        try:
            small = file.is_file() and file.stat().st_size <= _LARGEST_FILE_SEARCHED
            if small and traces and mentions.are_in(file.read_text(errors="replace")):
                found.append(file)
        except OSError:
            continue
    return found

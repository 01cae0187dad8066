"""dixit-host status"""

import shutil

import click
from rich.filesize import decimal
from rich.table import Column, Table
from rich.text import Text

from dixit_adapters.plain_text import plain
from dixit_bus.clock import now
from dixit_cli.commands.serve import SERVICES
from dixit_cli.game_arguments import console, json_option, print_json
from dixit_cli.options import Target, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.store import Store
from dixit_cli.supervisor.stored_data import reach
from dixit_operator.inspect.timeline import span
from dixit_operator.monitoring.status import Status
from dixit_operator.monitoring.status import status as read_status


@click.command()
@click.option(
    "--service",
    "services",
    type=click.Choice(SERVICES),
    multiple=True,
    help="Ask only this service, if you do not run them all. May be repeated.",
)
@json_option
@target_options
def status(services: tuple[str, ...], as_json: bool, target: Target) -> None:
    """Show each instance of each service and its lag, and the streams with their storage.

    The exit code is 1 unless every service has an instance that is ready.

    Example: dixit-host status --json
    """
    found = run(_status(target, services or SERVICES))
    if as_json:
        print_json(found)
    else:
        _show(found)
    if not found.healthy:
        raise SystemExit(1)


async def _status(target: Target, services: tuple[str, ...]) -> Status:
    async with reach(target) as nc:
        if target.given:
            return await read_status(nc, services, None)
        free = shutil.disk_usage(target.folder.path).free
        return await read_status(nc, services, free, Store(target.folder).record.losses)


def _table(words: list[str], numbers: list[str]) -> Table:
    right = (Column(name, justify="right") for name in numbers)
    return Table(*words, *right, box=None, header_style="dim", pad_edge=False)


def _show(found: Status) -> None:
    services = _table(["Service", "Instance", "State"], ["Lag", "In memory"])
    for service in found.services:
        for one in service.instances:
            state = Text("ready", "green") if one.ready else Text("not following the log", "red")
            lag = "" if one.lag is None else f"{one.lag:,}"
            services.add_row(
                service.service, Text(plain(one.instance)), state, lag, f"{one.in_memory:,}"
            )
        if not service.instances:
            services.add_row(service.service, "", Text("down", "red"))
    streams = _table(["Stream"], ["Messages", "Size", "Replicas"])
    for stream in found.streams:
        cells = (stream.stream, f"{stream.messages:,}", decimal(stream.bytes), str(stream.replicas))
        streams.add_row(*map(Text, cells))
    down = [service.service for service in found.services if not service.alive]
    if not any(service.instances for service in found.services):
        verdict = Text("The host is stopped: no service answers.", "bold red")
    else:
        verdict = Text(f"Not ready: {', '.join(down)}.", "bold red")
    free = "" if found.free_bytes is None else f", {decimal(found.free_bytes)} free"
    out = console()
    out.print(verdict if down else Text("Every service is ready.", "bold green"))
    for loss in found.losses:
        out.print(Text(str(loss), "bold red"))
    out.print(f"Games: {found.unfinished_games:,} unfinished, {found.finished_games:,} finished.")
    if found.stuck_games:
        out.print(
            Text(f"Stuck: {found.stuck_games:,}. See `dixit-host games --stuck`.", "bold red")
        )
    age = found.last_backup and span((now() - found.last_backup).total_seconds())
    out.print(f"Last backup: {age} ago." if age else "There has been no backup.")
    out.print(f"nats-server {found.nats_version}: {decimal(found.stored_bytes)} stored{free}.")
    out.print("", services, "", streams)

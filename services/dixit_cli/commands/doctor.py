"""dixit-host doctor"""

from collections.abc import AsyncIterator

import click

from dixit_adapters.plain_text import plain
from dixit_bus.errors import SetupError, Unavailable
from dixit_bus.jetstream.server import connected
from dixit_cli.commands.serve import SERVICES
from dixit_cli.doctor import host, machine
from dixit_cli.doctor.address import address
from dixit_cli.doctor.finding import Finding
from dixit_cli.game_arguments import json_option, print_json
from dixit_cli.options import Target, origin, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.store import Store
from dixit_operator.monitoring.status import status

_COLOURS = {"good": "green", "warning": "yellow", "fault": "red", "unknown": None}


@click.command()
@click.option(
    "--url",
    type=origin,
    metavar="URL",
    help="The address that players use; by default the one that `up` gives them.",
)
@json_option
@target_options
def doctor(url: str | None, as_json: bool, target: Target) -> None:
    """Check a host's disk, clock, limits, server, backups and address, and say what to do.

    It changes nothing. The exit code is 1 if it finds a fault, and 0 for warnings alone.

    Example: dixit-host doctor --url https://dixit.example
    """

    async def examine() -> list[Finding]:
        return [finding async for finding in _findings(target, url)]

    findings = run(examine())
    if as_json:
        print_json({"findings": findings})
    for one in () if as_json else findings:
        verdict = click.style(f"{one.verdict:8}", _COLOURS[one.verdict])
        click.echo(f"{verdict} {one.about:9} {plain(one.found)}")
        if one.advice:
            click.echo(f"{'':18} {plain(one.advice)}")
    if any(one.verdict == "fault" for one in findings):
        raise SystemExit(1)


async def _findings(target: Target, url: str | None) -> AsyncIterator[Finding]:
    folder, running = target.folder.path, target.folder.running()
    if not target.given:
        for finding in machine.disk(
            next(path for path in (folder, *folder.parents) if path.is_dir())
        ):
            yield finding
    yield machine.clock()
    yield machine.open_files(running.pid if running else None)
    try:
        async with connected(target.server()) as nc:
            async for finding in host.server(nc, target):
                yield finding
            async for finding in host.cluster(nc):
                yield finding
            losses = () if target.given else Store(target.folder).record.losses
            found = await status(nc, SERVICES, None, losses)
        for finding in (*host.services(found), host.backups(found.last_backup)):
            yield finding
    except (SetupError, Unavailable) as error:
        yield Finding("Server", "fault", str(error))
    if url := url or (running.url if running else None):
        async for finding in address(url):
            yield finding
    else:
        yield Finding("Address", "unknown", "It was not tried.", "Name it with --url.")

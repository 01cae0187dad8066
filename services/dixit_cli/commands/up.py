"""dixit-host up"""

import os
import secrets
from contextlib import AsyncExitStack, aclosing
from functools import partial
from pathlib import Path
from typing import NoReturn

import click
from click.core import ParameterSource

from dixit_bus.clock import now
from dixit_bus.jetstream.server import connected
from dixit_bus.runtime import logging
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store.incidents import Incidents, Outage
from dixit_cli.commands.serve import GROUP, SERVICES, Address, import_services, serve
from dixit_cli.options import Target, fsync_option, gateway_options, metrics_options, target_options
from dixit_cli.output.amounts import read_retention, show_retention
from dixit_cli.running import run_until_stopped
from dixit_cli.supervisor.children import say
from dixit_cli.supervisor.erasures import Erasures, keep_wiping
from dixit_cli.supervisor.hosting import hosting, in_processes
from dixit_cli.supervisor.opening import program_for
from dixit_cli.supervisor.scheduled_backups import Schedule, keep_backing_up
from dixit_cli.supervisor.search_upkeep import keep_search_up
from dixit_cli.supervisor.spares import Spare, make_spares
from dixit_gateway.addresses import local_url, shared_url
from dixit_gateway.settings import Settings
from dixit_operator.monitoring.trouble import watching
from dixit_operator.monitoring.webhook import Webhook, configured


@click.command()
@gateway_options
@click.option(
    "--nats-port",
    type=click.IntRange(1, 65535),
    help="The embedded NATS server's port, on loopback; by default a free one, then remembered.",
)
@click.option(
    "--backup-to",
    type=click.Path(exists=True, file_okay=False, writable=True, resolve_path=True, path_type=Path),
    metavar="FOLDER",
    help="Back the host up into this folder, best on another disk.",
)
@click.option(
    "--backup-every", type=read_retention, default="1d", show_default=True, metavar="TIME"
)
@click.option("--backups-kept", type=click.IntRange(1), default=7, show_default=True, metavar="N")
@metrics_options
@target_options
@fsync_option
def up(
    settings: Settings,
    nats_port: int | None,
    backup_to: Path | None,
    backup_every: int,
    backups_kept: int,
    metrics: Address | None,
    target: Target,
) -> None:
    """Run a whole host, until Ctrl-C.

    Example, for the phones on your network: dixit-host up --host
    """
    if metrics and metrics[1] in (settings.port, nats_port):
        raise click.UsageError("--metrics-port needs a port of its own.")
    given = click.get_current_context().get_parameter_source
    if not backup_to and ParameterSource.COMMANDLINE in map(
        given, ("backup_every", "backups_kept")
    ):
        raise click.UsageError("Name the folder for backups with --backup-to.")
    schedule = Schedule(backup_to, backup_every, backups_kept) if backup_to else None
    webhook = configured()
    if not target.given:
        # Before the event loop takes over the signals, so that Ctrl-C ends a download.
        program_for(target.folder)
    os.environ[GROUP] = secrets.token_hex(8)
    import_services(SERVICES)
    spares = make_spares(len(in_processes(SERVICES)), _serve)
    logging.configure()
    logging.speak_as("up")

    async def stay_up() -> None:
        with target.folder.locked() as lock:
            while True:
                await _up(target, settings, nats_port, metrics, spares, schedule, webhook, lock)
                spares.clear()

    run_until_stopped(stay_up())


def _serve(arguments: list[str]) -> NoReturn:
    serve.main(arguments[1:], "dixit-host serve")


async def _up(
    target: Target,
    settings: Settings,
    nats_port: int | None,
    metrics: Address | None,
    spares: list[Spare],
    schedule: Schedule | None,
    webhook: Webhook | None,
    lock: int,
) -> None:
    """Returns when an erasure needs the store to be opened again."""
    erasures = Erasures(target.folder)
    async with (
        hosting(target, SERVICES, settings, nats_port, spares, lock) as host,
        connected(host.server) as nc,
        watching(nc, webhook, SERVICES) as troubles,
        aclosing(Tasks()) as tasks,
        AsyncExitStack() as stack,
    ):
        await Incidents(nc).note_outage(Outage(now(), "The host has started. It was down before."))
        if not target.given:
            tasks.start(keep_wiping(nc, erasures))
        tasks.see_through(partial(keep_search_up, nc, host.server, target.folder))
        if schedule:
            tasks.see_through(partial(keep_backing_up, nc, target, schedule, troubles))
        if metrics:
            from dixit_operator.monitoring.endpoint import monitoring, reports_of

            gather = partial(reports_of, nc, os.environ[GROUP], SERVICES)
            await stack.enter_async_context(monitoring(nc, gather, *metrics))
        shared = shared_url(settings)
        click.echo(f"Dixit is ready: {click.style(local_url(settings), bold=True)}")
        click.echo(f"  Other devices: {shared or 'not served; to let them in, add --host'}")
        click.echo(f"  Games are kept in {host.server.shown if target.given else host.folder.path}")
        if not (target.fsync or target.given):
            click.echo("  Moves are not synced: a power cut can take the last two minutes.")
        if schedule:
            every = show_retention(schedule.seconds)
            click.echo(f"  Backups: every {every}, the latest {schedule.keep} in {schedule.folder}")
        if metrics:
            click.echo(f"  Metrics: {local_url(Settings(*metrics))}/metrics")
        click.echo("  Press Ctrl-C to stop.")
        erasures.pause.unlink(missing_ok=True)
        await host.keep_up(lambda: not target.given and erasures.are_waiting())
        erasures.pause.touch()
        say("Pausing for an erasure.")

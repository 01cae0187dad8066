"""dixit-host up"""

import os
import secrets
from contextlib import AsyncExitStack
from functools import partial
from typing import NoReturn

import click

from dixit_bus.jetstream.server import connected
from dixit_cli.commands.serve import GROUP, SERVICES, Address, import_services, serve
from dixit_cli.options import Target, fsync_option, gateway_options, metrics_options, target_options
from dixit_cli.running import run_until_stopped
from dixit_cli.supervisor.hosting import hosting, in_processes
from dixit_cli.supervisor.opening import program_for
from dixit_cli.supervisor.spares import Spare, make_spares
from dixit_gateway.addresses import local_url, shared_url
from dixit_gateway.settings import Settings


@click.command()
@gateway_options
@click.option(
    "--nats-port",
    type=click.IntRange(1, 65535),
    help="The embedded NATS server's port, on loopback; by default a free one, then remembered.",
)
@metrics_options
@target_options
@fsync_option
def up(settings: Settings, nats_port: int | None, metrics: Address | None, target: Target) -> None:
    """Run a whole host, until Ctrl-C.

    Example, for the phones on your network: dixit-host up --host
    """
    if metrics and metrics[1] in (settings.port, nats_port):
        raise click.UsageError("--metrics-port needs a port of its own.")
    if not target.given:
        # Before the event loop takes over the signals, so that Ctrl-C ends a download.
        program_for(target.folder)
    os.environ[GROUP] = secrets.token_hex(8)
    import_services(SERVICES)
    spares = make_spares(len(in_processes(SERVICES)), _serve)
    run_until_stopped(_up(target, settings, nats_port, metrics, spares))


def _serve(arguments: list[str]) -> NoReturn:
    serve.main(arguments[1:], "dixit-host serve")


async def _up(
    target: Target,
    settings: Settings,
    nats_port: int | None,
    metrics: Address | None,
    spares: list[Spare],
) -> None:
    async with (
        hosting(target, SERVICES, settings, nats_port, spares) as host,
        AsyncExitStack() as stack,
    ):
        if metrics:
            from dixit_operator.monitoring.endpoint import monitoring, reports_of

            nc = await stack.enter_async_context(connected(host.server))
            gather = partial(reports_of, nc, os.environ[GROUP], SERVICES)
            await stack.enter_async_context(monitoring(nc, gather, *metrics))
        shared = shared_url(settings)
        click.echo(f"Dixit is ready: {click.style(local_url(settings), bold=True)}")
        click.echo(f"  Other devices: {shared or 'not served; to let them in, add --host'}")
        click.echo(f"  Games are kept in {host.server.shown if target.given else host.folder.path}")
        if not (target.fsync or target.given):
            click.echo("  Moves are not synced: a power cut can take the last two minutes.")
        if metrics:
            click.echo(f"  Metrics: {local_url(Settings(*metrics))}/metrics")
        click.echo("  Press Ctrl-C to stop.")
        await host.keep_up()

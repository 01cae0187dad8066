"""dixit-host up"""

import click

from dixit_cli.commands.serve import SERVICES
from dixit_cli.hosting import hosting
from dixit_cli.options import Target, gateway_options, target_options
from dixit_cli.running import run_until_stopped
from dixit_gateway.addresses import local_url, shared_url
from dixit_gateway.settings import Settings


@click.command()
@gateway_options
@click.option(
    "--nats-port",
    type=click.IntRange(1, 65535),
    help="The embedded NATS server's port, on loopback; by default a free one, then remembered.",
)
@target_options
def up(settings: Settings, nats_port: int | None, target: Target) -> None:
    """Run a whole host, until Ctrl-C.

    Example, for the phones on your network: dixit-host up --host
    """
    run_until_stopped(_up(target, settings, nats_port))


async def _up(target: Target, settings: Settings, nats_port: int | None) -> None:
    async with hosting(target, SERVICES, settings, nats_port) as host:
        shared = shared_url(settings)
        click.echo(f"Dixit is ready: {click.style(local_url(settings), bold=True)}")
        click.echo(f"  Other devices: {shared or 'not served; to let them in, add --host'}")
        click.echo(f"  Games are kept in {host.server.shown if target.given else host.folder.path}")
        click.echo("  Press Ctrl-C to stop.")
        await host.keep_up()

"""dixit-host serve"""

import resource
from contextlib import suppress
from importlib import import_module

import click

from dixit_bus import logs
from dixit_bus.server import Server, connected
from dixit_cli.network import check_port
from dixit_cli.options import Target, gateway_options, target_options
from dixit_cli.running import run
from dixit_gateway.settings import Settings

# Each but the gateway is a package `dixit_NAME`, whose `service.setup` is given to `Service.run`.
SERVICES = ("game", "deck", "scoring", "gateway", "bots", "tournament", "operator")


@click.command()
@click.argument("name", type=click.Choice(SERVICES))
@gateway_options
@target_options
def serve(name: str, settings: Settings, target: Target) -> None:
    """Run one service. Any number of each may run at once.

    Example: dixit-host serve scoring --nats nats://127.0.0.1:4222
    """
    logs.configure(name)
    if name == "gateway":
        run(_gateway(target.server(), settings))
    else:
        from dixit_bus.service import Service

        run(Service(name, target.server()).run(import_module(f"dixit_{name}.service").setup))


async def _gateway(server: Server, settings: Settings) -> None:
    from dixit_gateway import app

    # Each socket is an open file, and the usual limit is about a thousand.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most if most > 0 else 65_536, most))
    check_port(settings.host, settings.port, "--port")
    async with connected(server, "dixit-gateway") as nc:
        await app.serve(nc, settings)

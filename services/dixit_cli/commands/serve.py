"""dixit-host serve"""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

import click
import structlog
from nats.aio.client import Client as Nats

from dixit_bus.connection import ask
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.runtime import logging
from dixit_bus.runtime.retry import START_SECONDS, retry
from dixit_bus.runtime.runtime import Runtime
from dixit_cli.options import Target, fsync_option, gateway_options, metrics_options, target_options
from dixit_cli.running import run
from dixit_cli.supervisor.own_server import check_syncing
from dixit_cli.supervisor.ports import check_port
from dixit_gateway.settings import Settings
from dixit_operator.backup.restore_mark import refuse_half_restored
from dixit_operator.monitoring.health import Report, attend, report
from dixit_schemas import subjects

# Each but the gateway is a package `dixit_NAME`, whose `service.setup` is given to `Service.run`.
SERVICES = ("game", "deck", "scoring", "gateway", "bots", "tournament", "operator")
# `up` sets this for its children, to tell their reports from those of other hosts on one NATS.
GROUP = "_DIXIT_GROUP"

Address = tuple[str, int]


@click.command()
@click.argument("name", type=click.Choice(SERVICES))
@gateway_options
@metrics_options
@target_options
@fsync_option
def serve(name: str, settings: Settings, metrics: Address | None, target: Target) -> None:
    """Run one service. Any number of each may run at once.

    Example: dixit-host serve scoring --nats nats://127.0.0.1:4222
    """
    logging.configure(name)
    if target.given and target.fsync and name != "bots":
        run(_check_syncing(target.given))
    if name == "gateway":
        run(_gateway(target.server(), settings, metrics))
    else:
        run(_service(name, target.server(), settings.rate_limit, metrics))


async def _check_syncing(server: Server) -> None:
    async with connected(server) as nc:
        if warning := await check_syncing(nc, server):
            structlog.get_logger().warning(warning)


async def _service(name: str, server: Server, limited: bool, metrics: Address | None) -> None:
    from dixit_bus.runtime.process import ServiceProcess
    from dixit_bus.runtime.service import Service

    service = ServiceProcess(name, server, limited)
    own_setup = import_module(f"dixit_{name}.service").setup

    @asynccontextmanager
    async def setup(_: Service) -> AsyncIterator[None]:
        # The bots may not read settings, and can do nothing without the game service.
        if name != "bots":
            await retry(lambda: refuse_half_restored(service.nc), START_SECONDS)
        async with own_setup(service), _watched(name, service.nc, service.runtime, metrics):
            yield

    await service.run(setup)


async def _gateway(server: Server, settings: Settings, metrics: Address | None) -> None:
    from dixit_gateway import app

    check_port(settings.host, settings.port, "--port")
    async with connected(server, "dixit-gateway") as nc, _watched("gateway", nc, None, metrics):
        if GROUP in os.environ:
            await _let_the_others_start(nc)
        await app.serve(nc, settings)


async def _let_the_others_start(nc: Nats) -> None:
    """Under `up`, the first answer to /readyz means every service. But games need only three."""
    with suppress(TimeoutError):
        async with asyncio.timeout(START_SECONDS):
            for service in SERVICES:
                if service != "gateway":
                    await retry(partial(ask, nc, subjects.health(subjects.OPERATOR, service), b""))


@asynccontextmanager
async def _watched(
    name: str, nc: Nats, runtime: Runtime[Any, Any] | None, metrics: Address | None
) -> AsyncIterator[None]:
    async def gather() -> list[Report]:
        return [await report(name, nc, runtime)]

    await attend(name, nc, runtime, os.environ.get(GROUP))
    async with AsyncExitStack() as stack:
        if metrics:
            from dixit_operator.monitoring.endpoint import monitoring

            await stack.enter_async_context(monitoring(nc, gather, *metrics))
        yield

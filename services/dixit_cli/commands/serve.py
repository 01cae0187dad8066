"""dixit-host serve"""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any

import click
import structlog
from nats.aio.client import Client as Nats
from prometheus_client import REGISTRY

from dixit_bus.cluster.editions import wait_for_earlier_editions
from dixit_bus.cluster.majority import staying_with_the_majority
from dixit_bus.connection import ask
from dixit_bus.jetstream.hanging_up import hung_up_on
from dixit_bus.jetstream.requests import is_cluster
from dixit_bus.jetstream.server import Server, connected
from dixit_bus.runtime import logging, metrics, tracing
from dixit_bus.runtime.neighbours import Neighbours
from dixit_bus.runtime.retry import START_SECONDS, retry
from dixit_bus.runtime.runtime import Runtime
from dixit_bus.runtime.service import Service
from dixit_bus.runtime.tasks import Tasks
from dixit_cli.options import Target, fsync_option, gateway_options, metrics_options, target_options
from dixit_cli.running import run, run_until_stopped
from dixit_cli.supervisor.embedded import server_for_bots
from dixit_cli.supervisor.folder import SEARCH
from dixit_cli.supervisor.own_server import check_syncing
from dixit_cli.supervisor.ports import check_port
from dixit_cli.supervisor.search_upkeep import keep_search_up
from dixit_gateway.settings import Settings
from dixit_operator.backup.restore_mark import refuse_half_restored
from dixit_operator.monitoring.health import Report, attend, report, report_subject
from dixit_operator.monitoring.trouble import watching
from dixit_operator.monitoring.webhook import configured
from dixit_schemas import subjects

# Each but the gateway is a package `dixit_NAME`, whose `service.setup` is given to `serving`.
SERVICES = ("game", "deck", "scoring", "gateway", "bots", "tournament", "club", "operator")
# `up` sets this for its children, to tell their reports from those of other hosts on one NATS.
GROUP = "_DIXIT_GROUP"

Address = tuple[str, int]
_Started = tuple[Nats, Runtime[Any, Any] | None]


@click.command()
@click.argument("names", type=click.Choice(SERVICES), nargs=-1, required=True)
@gateway_options
@metrics_options
@target_options
@fsync_option
def serve(
    names: Sequence[str], settings: Settings, metrics: Address | None, target: Target
) -> None:
    """Run one service, or several in one process. Any number of each may run at once.

    Example: dixit-host serve scoring --nats nats://127.0.0.1:4222
    """
    logging.configure()
    logging.speak_as(names[0])
    if target.given and target.fsync and set(names) != {"bots"}:
        run(_check_syncing(target.given))
    if "gateway" in names:
        check_port(settings.host, settings.port, "--port")
    run_until_stopped(
        _serve([name for name in SERVICES if name in names], settings, metrics, target)
    )


def import_services(names: Sequence[str]) -> None:
    import_module("dixit_bus.runtime.broker_service")
    for name in names:
        import_module("dixit_gateway.app" if name == "gateway" else f"dixit_{name}.service")


async def _check_syncing(server: Server) -> None:
    async with connected(server) as nc:
        # A cluster may be electing a leader.
        patience = START_SECONDS if is_cluster(nc) else 0
        if warning := await retry(partial(check_syncing, nc, server), patience):
            structlog.get_logger().warning(warning)


async def _serve(
    names: Sequence[str], settings: Settings, port: Address | None, target: Target
) -> None:
    neighbours, connections = Neighbours(), []
    reports: list[Callable[[], Awaitable[Report]]] = []
    async with AsyncExitStack() as stack:
        stack.enter_context(tracing.as_configured())
        for name in names:
            logging.speak_as(name)
            server = target.server()
            nc, runtime = await stack.enter_async_context(
                _gateway(server, settings, neighbours, target)
                if name == "gateway"
                else _service(name, server, settings, neighbours, target)
            )
            await stack.enter_async_context(staying_with_the_majority(nc, name))
            # The figures of the process itself are given once, as its first service's.
            figures = [metrics.current().registry, *([] if reports else [REGISTRY])]
            reports.append(partial(report, name, nc, runtime, *figures))
            connections.append(nc)
            if GROUP in os.environ:
                await attend(nc, report_subject(os.environ[GROUP], name), reports[-1])
        if "operator" in names and GROUP not in os.environ:
            nc = connections[names.index("operator")]
            await stack.enter_async_context(watching(nc, configured(), SERVICES[:3], SERVICES))
        if "gateway" in names and GROUP not in os.environ:
            tasks = await stack.enter_async_context(aclosing(Tasks()))
            nc = connections[names.index("gateway")]
            tasks.see_through(partial(keep_search_up, nc, target.server(), target.folder))
        if port:
            from dixit_operator.monitoring.endpoint import monitoring

            async def gather() -> list[Report]:
                return await asyncio.gather(*(each() for each in reports))

            await stack.enter_async_context(monitoring(connections[0], gather, *port))
        raise await hung_up_on(*connections)


@asynccontextmanager
async def _service(
    name: str, server: Server, settings: Settings, neighbours: Neighbours, target: Target
) -> AsyncIterator[_Started]:
    from dixit_bus.runtime.broker_service import BrokerService

    @asynccontextmanager
    async def setup(service: Service) -> AsyncIterator[None]:
        # The bots may not read settings, and can do nothing without the game service.
        if name != "bots":
            await retry(lambda: refuse_half_restored(service.nc), START_SECONDS)
        await wait_for_earlier_editions(service.nc, name)
        async with import_module(f"dixit_{name}.service").setup(service):
            yield

    server = server_for_bots(target.folder, server) if name == "bots" else server
    service = BrokerService(name, server, settings.rate_limit, neighbours)
    async with service.serving(setup):
        yield service.nc, service.runtime


@asynccontextmanager
async def _gateway(
    server: Server, settings: Settings, neighbours: Neighbours, target: Target
) -> AsyncIterator[_Started]:
    from dixit_gateway import app

    metrics.begin_afresh()
    async with connected(server, "dixit-gateway") as nc:
        if GROUP in os.environ:
            await _let_the_others_start(nc)
        async with app.serving(nc, settings, neighbours, server, target.folder.path / SEARCH):
            yield nc, None


async def _let_the_others_start(nc: Nats) -> None:
    """Under `up`, the first answer to /readyz means every service. But games need only three."""
    with suppress(TimeoutError):
        async with asyncio.timeout(START_SECONDS):
            for service in SERVICES:
                if service != "gateway":
                    await retry(partial(ask, nc, subjects.health(subjects.OPERATOR, service), b""))

"""The port that Prometheus and health checks ask: /metrics and /healthz."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime

import nats.errors
from aiohttp import web
from msgspec import json
from nats.aio.client import Client as Nats
from prometheus_client import CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from dixit_bus.errors import Unavailable
from dixit_bus.store.policy import Usage, read_usage
from dixit_operator.backup.latest import last_backup
from dixit_operator.monitoring.health import STALL_SECONDS, Report, report_subject

Gather = Callable[[], Awaitable[Sequence[Report]]]

_TEXT_FORMAT = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}


async def reports_of(nc: Nats, group: str, services: Iterable[str]) -> list[Report]:
    async def ask(service: str) -> Report:
        if not nc.is_connected:
            return Report(service, "cannot be asked, because NATS is down")
        try:
            reply = await nc.request(report_subject(group, service), b"", STALL_SECONDS + 2)
        except nats.errors.Error:
            return Report(service, "is not answering")
        return json.decode(reply.data, type=Report)

    return await asyncio.gather(*map(ask, services))


@asynccontextmanager
async def monitoring(nc: Nats, gather: Gather, host: str, port: int) -> AsyncIterator[None]:
    async def metrics(request: web.Request) -> web.Response:
        reports, usage, backed_up = await gather(), None, None
        if nc.is_connected:
            with suppress(Unavailable):
                usage, backed_up = await read_usage(nc), await last_backup(nc)
        registry = CollectorRegistry()
        registry.register(_Gathered(reports, usage, backed_up))
        return web.Response(body=generate_latest(registry), headers=_TEXT_FORMAT)

    async def health(request: web.Request) -> web.Response:
        problems = {found.service: found.problem for found in await gather() if found.problem}
        answer = {"healthy": not problems, "problems": problems}
        return web.json_response(answer, status=503 if problems else 200)

    app = web.Application()
    app.add_routes([web.get("/metrics", metrics), web.get("/healthz", health)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        yield
    finally:
        await runner.cleanup()


class _Gathered(Collector):
    def __init__(
        self, reports: Sequence[Report], usage: Usage | None, backed_up: datetime | None
    ) -> None:
        self._backed_up = backed_up
        self._reports = reports
        self._usage = usage

    def collect(self) -> Iterable[Metric]:
        healthy = GaugeMetricFamily("dixit_healthy", "1 while /healthz passes.", labels=["service"])
        lag = GaugeMetricFamily("dixit_lag_messages", "Messages not yet read.", labels=["service"])
        merged: dict[str, Metric] = {}
        for report in self._reports:
            healthy.add_metric([report.service], report.problem is None)
            if report.lag is not None:
                lag.add_metric([report.service], report.lag)
            for family in report.families:
                into = merged.setdefault(family.name, Metric(family.name, family.help, family.type))
                for name, labels, value in family.samples:
                    if value is not None:
                        into.add_sample(name, labels | {"service": report.service}, value)
        yield from (healthy, lag, *merged.values())
        if usage := self._usage:
            yield GaugeMetricFamily("dixit_live_games", "Unfinished games.", usage.live_games)
            yield GaugeMetricFamily("dixit_finished_games", "Ended games.", usage.finished_games)
            yield GaugeMetricFamily("dixit_stored_bytes", "All that is stored.", usage.stored_bytes)
        if made := self._backed_up:
            help = "When the last whole backup began."
            yield GaugeMetricFamily("dixit_backup_timestamp_seconds", help, made.timestamp())

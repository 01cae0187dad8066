"""A service as its operator sees it: its figures, and whether it still consumes the log."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from msgspec import Struct, json
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg
from prometheus_client import CollectorRegistry

from dixit_bus.errors import Unavailable
from dixit_bus.runtime.follower import EVERY_PARTITION
from dixit_bus.runtime.runtime import Runtime

STALL_SECONDS = 3


class Family(Struct, frozen=True):
    name: str
    type: str
    help: str
    samples: list[tuple[str, dict[str, str], float | None]]


class Report(Struct, frozen=True):
    """`lag` is in messages, for a service that follows a log."""

    service: str
    problem: str | None
    lag: int | None = None
    families: list[Family] = []


async def report(
    service: str, nc: Nats, runtime: Runtime[Any, Any] | None, *figures: CollectorRegistry
) -> Report:
    problem, lag = None if nc.is_connected else "cannot reach NATS", None
    if runtime and not problem:
        try:
            lag, problem = await _progress(runtime)
        except Unavailable as error:
            problem = f"cannot read the log ({error})"
    families = [
        Family(
            family.name,
            family.type,
            family.documentation,
            [
                (s.name, s.labels, s.value)
                for s in family.samples
                if not s.name.endswith("_created")
            ],
        )
        for registry in figures
        for family in registry.collect()
    ]
    return Report(service, problem, lag, families)


async def _progress(runtime: Runtime[Any, Any]) -> tuple[int, str | None]:
    """A consumer can be connected and yet get nothing, so see that it moves when it should."""
    stream, seen, lag = runtime.log.stream, runtime.followed_to, runtime.pending
    if runtime.follower.partitions == EVERY_PARTITION:
        # `pending` is only as fresh as the last delivery. Messages that were purged never come.
        waiting = await stream.next(">", seen + 1)
        lag = await stream.last_sequence() - seen if waiting else 0
    if not runtime.following:
        return lag, "is not following the log"
    give_up = time.monotonic() + STALL_SECONDS
    while lag and runtime.followed_to == seen:
        if time.monotonic() > give_up:
            return lag, "has stopped consuming the log"
        await asyncio.sleep(0.02)
    return lag, None


def report_subject(group: str, service: str) -> str:
    """`group` tells one `up`'s services from another's."""
    return f"dixit.ops.report.{group}.{service}"


async def attend(nc: Nats, subject: str, report: Callable[[], Awaitable[Report]]) -> None:
    async def send_report(message: Msg) -> None:
        if message.reply.startswith(("_INBOX", "_R_.")):
            await nc.publish(message.reply, json.encode(await report()))

    await nc.subscribe(subject, cb=send_report)

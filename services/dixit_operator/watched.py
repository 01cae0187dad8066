"""A service as its operator sees it: its figures, and whether it still consumes the log."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from msgspec import Struct, json
from nats.aio.client import Client as Nats
from nats.aio.msg import Msg
from prometheus_client import REGISTRY

from dixit_bus.errors import Unavailable, Unreadable
from dixit_bus.follower import EVERY_PARTITION
from dixit_bus.keeper import Keeper
from dixit_bus.waking import WAKE
from dixit_schemas.ids import GAME_ID

STALL_SECONDS = 3

_ONLY_OF_KEEPERS = {"dixit_following", "dixit_followed_sequence", "dixit_games_in_memory"}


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


async def report(service: str, nc: Nats, keeper: Keeper[Any, Any] | None) -> Report:
    problem, lag = None if nc.is_connected else "cannot reach NATS", None
    if keeper and not problem:
        try:
            lag, problem = await _progress(keeper)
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
        for family in REGISTRY.collect()
        if keeper or family.name not in _ONLY_OF_KEEPERS
    ]
    return Report(service, problem, lag, families)


async def _progress(keeper: Keeper[Any, Any]) -> tuple[int, str | None]:
    """A consumer can be connected and yet get nothing, so see that it moves when it should."""
    stream, seen, lag = keeper.log.stream, keeper.followed_to, keeper.pending
    if keeper.follower.partitions == EVERY_PARTITION:
        # `pending` is only as fresh as the last delivery. Messages that were purged never come.
        waiting = await stream.next(">", seen + 1)
        lag = await stream.last_sequence() - seen if waiting else 0
    if not keeper.following:
        return lag, "is not following the log"
    give_up = time.monotonic() + STALL_SECONDS
    while lag and keeper.followed_to == seen:
        if time.monotonic() > give_up:
            return lag, "has stopped consuming the log"
        await asyncio.sleep(0.02)
    return lag, None


def report_subject(group: str, service: str) -> str:
    return f"dixit.ops.report.{group}.{service}"


async def attend(
    service: str, nc: Nats, keeper: Keeper[Any, Any] | None, group: str | None
) -> None:
    """Answer the operator's tools. `group` tells one `up`'s services from another's."""

    async def send_report(message: Msg) -> None:
        if message.reply.startswith(("_INBOX", "_R_.")):
            await nc.publish(message.reply, json.encode(await report(service, nc, keeper)))

    async def look_again(message: Msg) -> None:
        id = message.subject.rpartition(".")[2]
        if keeper and GAME_ID.fullmatch(id) and keeper.follower.covers(id):
            with suppress(Unavailable, Unreadable):
                async with keeper.open(id) as replica:
                    await replica.catch_up()

    if group:
        await nc.subscribe(report_subject(group, service), cb=send_report)
    if keeper:
        await nc.subscribe(f"{WAKE}.*", cb=look_again)

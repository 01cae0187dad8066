"""Asking every instance of every service how it is."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

import nats.errors
from msgspec import DecodeError, json
from nats.aio.client import Client as Nats

from dixit_schemas import subjects
from dixit_schemas.listing import Health

Instances = dict[str, list[Health]]

# A service that is gone is known at once. Only one that hangs takes this long.
_FIRST_ANSWER_SECONDS = 5.0
_MORE_ANSWERS_SECONDS = 0.3


async def ask_instances(nc: Nats, services: Iterable[str]) -> Instances:
    names = list(services)
    return dict(zip(names, await asyncio.gather(*(_call(nc, name) for name in names)), strict=True))


def is_alive(instances: Instances, service: str) -> bool:
    return any(instance.ready for instance in instances.get(service, ()))


def stuck_games(instances: Instances) -> int:
    """At least so many: one game may be stuck in several services."""
    writers = (instances.get(name, ()) for name in ("game", "deck", "scoring"))
    return max(sum(one.stuck for one in service) for service in writers)


async def _call(nc: Nats, service: str) -> list[Health]:
    answers: list[Health] = []
    inbox = await nc.subscribe(nc.new_inbox())
    await nc.publish(subjects.health(subjects.OPERATOR, service), b"", reply=inbox.subject)
    with suppress(nats.errors.TimeoutError):
        while True:
            reply = await inbox.next_msg(
                _MORE_ANSWERS_SECONDS if answers else _FIRST_ANSWER_SECONDS
            )
            if not reply.data:
                break
            # An instance that is too busy refuses, and then it has not answered.
            with suppress(DecodeError):
                answers.append(json.decode(reply.data, type=Health))
    await inbox.unsubscribe()
    return sorted(answers, key=lambda health: health.instance)

"""During a rolling upgrade, nothing is written that a running instance would misread.

A service that takes commands starts only once no instance of an earlier edition follows its log or
takes its requests. Those go on alone until then.
"""

import asyncio

import nats.errors
import structlog
from nats.aio.client import Client as Nats

from dixit_bus.cluster.membership import StreamMembership
from dixit_bus.runtime.retry import retry
from dixit_schemas.commit import EDITION

_OF_GAMES = ("game", "deck", "scoring")
_WAITS_FOR = {
    "game": _OF_GAMES,
    "tournament": (*_OF_GAMES, "tournament"),
    "club": (*_OF_GAMES, "club"),
}
_LOOK_SECONDS = 0.1
_log = structlog.get_logger()


async def wait_for_earlier_editions(nc: Nats, service: str) -> None:
    await asyncio.gather(*(_until_none(nc, other) for other in _WAITS_FOR.get(service, ())))


async def _until_none(nc: Nats, service: str) -> None:
    membership, earlier = StreamMembership(nc, service), set[str]()

    async def may_be_earlier(instance: str) -> bool:
        try:
            edition = await membership.edition_of(instance)
        except nats.errors.Error:
            return True
        if edition is None or edition >= EDITION:
            return False
        if not earlier:
            _log.warning(f"ready, and starts once the earlier release's {service} has stopped")
        earlier.add(instance)
        return True

    while True:
        # An election empties the list, so those that are known are asked all the same.
        instances = earlier | await retry(membership.present)
        if not any(await asyncio.gather(*map(may_be_earlier, instances))):
            return
        await asyncio.sleep(_LOOK_SECONDS)

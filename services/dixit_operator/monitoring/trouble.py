"""Noticing that a host is in trouble, and saying so once, and again when it is over."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager
from functools import partial

import structlog
from nats.aio.client import Client as Nats

from dixit_bus.clock import now
from dixit_bus.runtime.tasks import Tasks
from dixit_bus.store.incidents import Incidents, Outage
from dixit_operator.inspect.timeline import span
from dixit_operator.monitoring.instances import Instances, ask_instances, is_alive, stuck_games
from dixit_operator.monitoring.webhook import Webhook

LOOK_SECONDS = 3.0
_log = structlog.get_logger()


class Troubles:
    """A trouble has a name, such as `service:scoring`, and words for a person."""

    def __init__(self, webhook: Webhook | None) -> None:
        self._webhook = webhook
        self._open: dict[str, Outage] = {}

    def begin(self, name: str, words: str) -> None:
        if name not in self._open:
            self._open[name] = Outage(now(), words)
            _log.error(words, trouble=name)
            if self._webhook:
                self._webhook.send(name, words, over=False)

    def end(self, name: str) -> Outage | None:
        if outage := self._open.pop(name, None):
            _log.warning(words := f"This is over: {outage.text}", trouble=name)
            if self._webhook:
                self._webhook.send(name, words, over=True)
        return outage


async def _watch(
    nc: Nats, troubles: Troubles, needed: Iterable[str], others: Iterable[str]
) -> None:
    """For ever. One of the `others` is missed only once it has been seen."""
    expected, known = set(needed), {*needed, *others}
    before: dict[str, str] = {}
    announced: set[str] = set()
    while True:
        await asyncio.sleep(LOOK_SECONDS)
        instances = await ask_instances(nc, known) if nc.is_connected else None
        if instances is None or not nc.is_connected:
            # Nothing else can be known now, so nothing else has begun or ended.
            found = before | {"nats": "NATS cannot be reached, so no game can go on."}
        else:
            expected |= {name for name in known if instances[name]}
            found = _troubles_in(instances, expected)
        # Twice in a row, so that a restart or an election is no alarm.
        for name in found.keys() & before.keys():
            troubles.begin(name, found[name])
            announced.add(name)
        for name in announced - found.keys():
            # Only now, since NATS itself may have been the trouble.
            if (outage := troubles.end(name)) and name != "stuck":
                lasted = f"It was over after {span((now() - outage.time).total_seconds())}."
                await Incidents(nc).note_outage(Outage(outage.time, f"{outage.text} {lasted}"))
        before = found


def _troubles_in(instances: Instances, expected: set[str]) -> dict[str, str]:
    found = {}
    for name in sorted(expected):
        if not is_alive(instances, name):
            how = "has stopped following the log" if instances[name] else "does not answer"
            found[f"service:{name}"] = f"The {name} service {how}."
    if stuck := stuck_games(instances):
        found["stuck"] = f"Games are stuck, {stuck:,} at first. See `dixit-host games --stuck`."
    return found


@asynccontextmanager
async def watching(
    nc: Nats, webhook: Webhook | None, needed: Sequence[str], others: Sequence[str] = ()
) -> AsyncIterator[Troubles]:
    troubles = Troubles(webhook)
    async with aclosing(Tasks()) as tasks:
        tasks.see_through(partial(_watch, nc, troubles, needed, others))
        if webhook:
            tasks.see_through(webhook.deliver)
        yield troubles

"""How a host is: its services, how far each is behind, and what it stores."""

from collections.abc import Sequence
from datetime import datetime

import nats.errors
from msgspec import Struct
from nats.aio.client import Client as Nats

from dixit_bus.errors import Unavailable
from dixit_bus.jetstream.server import dotted, version_of
from dixit_bus.store import layout
from dixit_operator.backup.latest import last_backup
from dixit_operator.monitoring.instances import ask_instances, is_alive, stuck_games
from dixit_operator.monitoring.losses import Loss


class Instance(Struct, frozen=True):
    """`lag` counts the messages that it has yet to receive, if it follows a log."""

    instance: str
    ready: bool
    lag: int | None
    in_memory: int


class ServiceStatus(Struct, frozen=True):
    service: str
    alive: bool
    instances: tuple[Instance, ...]


class StreamStatus(Struct, frozen=True):
    stream: str
    messages: int
    bytes: int
    last_sequence: int
    replicas: int


class Status(Struct, frozen=True):
    """`free_bytes` and `losses` are known only where the host's own NATS keeps the streams."""

    healthy: bool
    nats_version: str
    services: tuple[ServiceStatus, ...]
    unfinished_games: int
    finished_games: int
    streams: tuple[StreamStatus, ...]
    stored_bytes: int
    free_bytes: int | None
    losses: tuple[Loss, ...]
    stuck_games: int
    last_backup: datetime | None


async def status(
    nc: Nats, services: Sequence[str], free_bytes: int | None, losses: tuple[Loss, ...] = ()
) -> Status:
    streams = {stream.stream: stream for stream in await _streams(nc)}
    instances = await ask_instances(nc, services)

    found = tuple(
        ServiceStatus(
            name,
            is_alive(instances, name),
            tuple(Instance(h.instance, h.ready, h.lag, h.games) for h in answers),
        )
        for name, answers in instances.items()
    )
    return Status(
        all(service.alive for service in found),
        dotted(version_of(nc)),
        found,
        streams[layout.LIVE].messages,
        streams[layout.OVER].messages,
        tuple(streams.values()),
        sum(stream.bytes for stream in streams.values()),
        free_bytes,
        losses,
        stuck_games(instances),
        await last_backup(nc),
    )


async def _streams(nc: Nats) -> list[StreamStatus]:
    try:
        streams = await nc.jetstream().streams_info()
    except (nats.errors.Error, TimeoutError) as error:
        raise Unavailable(f"JetStream did not answer ({error})") from error
    return [
        StreamStatus(
            name, s.state.messages, s.state.bytes, s.state.last_seq, s.config.num_replicas or 1
        )
        for s in streams
        if layout.is_ours(name := s.config.name or "")
    ]

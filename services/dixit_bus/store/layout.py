"""The streams that a host keeps."""

from contextlib import suppress
from functools import partial
from typing import Any

import nats.errors
import nats.js.errors
from nats.aio.client import Client as Nats
from nats.js.api import PersistMode, StorageType, StreamConfig

from dixit_bus.errors import SetupError, Unavailable
from dixit_bus.jetstream.server import SHARES_SYNCS, check_version, version_of
from dixit_bus.runtime.retry import START_SECONDS, retry
from dixit_schemas.commit import FORMAT

GAMES = "DIXIT_GAMES"
TOURNAMENTS = "DIXIT_TOURNAMENTS"
CLUBS = "DIXIT_CLUBS"
LIVE = "DIXIT_INDEX_LIVE"
OVER = "DIXIT_INDEX_OVER"
CHAT = "DIXIT_CHAT"
ARCHIVE = "DIXIT_ARCHIVE"
SETTINGS = "DIXIT_SETTINGS"
SNAPSHOTS = "DIXIT_SNAPSHOTS"
PROJECTIONS = "DIXIT_PROJECTIONS"
INCIDENTS = "DIXIT_INCIDENTS"
ROLL = "DIXIT_ROLL"
DECKS = "OBJ_DIXIT_DECKS"

_NO_LEADER = nats.errors.TimeoutError, nats.js.errors.ServiceUnavailableError
# JetStream does not answer while the server reloads its accounts, as it does for each new adapter.
_RELOAD_SECONDS = 3
_MARK = "dixit-host format "
STREAMS: dict[str, dict[str, Any]] = {
    GAMES: {"subjects": ["dixit.log.game.*.*"]},
    ARCHIVE: {"subjects": ["dixit.archive.game.*.*"]},
    SETTINGS: {"subjects": ["dixit.settings.>"], "max_msgs_per_subject": 1},
    SNAPSHOTS: {"subjects": ["dixit.snapshot.game.*.*"], "max_msgs_per_subject": 1},
    ROLL: {
        "subjects": ["dixit.roll.*.*"],
        "max_msgs_per_subject": 1,
        "max_age": 2,
        "duplicate_window": 1,
        "storage": StorageType.MEMORY,
    },
    TOURNAMENTS: {"subjects": ["dixit.log.tournament.*.*"]},
    CLUBS: {"subjects": ["dixit.log.club.*.*"]},
    PROJECTIONS: {"subjects": ["dixit.projection.>"], "max_msgs_per_subject": 1},
    LIVE: {"subjects": ["dixit.index.live.*.*"], "max_msgs_per_subject": 1},
    OVER: {"subjects": ["dixit.index.over.*.*"], "max_msgs_per_subject": 1},
    INCIDENTS: {
        "subjects": ["dixit.incident.*"],
        "max_msgs_per_subject": 200,
        "max_age": 7 * 86_400,
        "max_bytes": 32 * 2**20,
    },
    CHAT: {"subjects": ["dixit.chat.*"]},
}
# Release 0.1.0 had NATS drop chat at these limits.
_OLD_CHAT_LIMITS = {"max_msgs_per_subject": 200, "max_age": 60 * 86_400, "max_bytes": 64 * 2**20}


def is_ours(stream: str) -> bool:
    return stream.removeprefix("OBJ_").startswith("DIXIT_")


async def prepare(nc: Nats, replicas: int = 1) -> None:
    """Create the streams that are missing. One that exists keeps its operator's settings."""
    check_version(version_of(nc), replicas)
    patience = START_SECONDS if replicas > 1 else _RELOAD_SECONDS
    try:
        await retry(partial(_create_missing, nc, replicas), patience)
    except Unavailable as error:
        if replicas == 1:
            raise _cannot_keep("no answer") from error
        raise SetupError(
            f"The NATS cluster has not answered for {START_SECONDS} seconds. "
            "Check that two of its three nodes are up, with JetStream, and reach each other."
        ) from error


async def _create_missing(nc: Nats, replicas: int) -> None:
    js = nc.jetstream()
    try:
        found: dict[str, StreamConfig] = {}
        for name in STREAMS:
            with suppress(nats.js.errors.NotFoundError):
                found[name] = (await js.stream_info(name)).config
                _check(nc, found[name])
        # Only now, so that a later release's data is left exactly as it was.
        if CHAT in found and (lifted := _old_limits_lifted(found[CHAT])):
            await js.update_stream(found[CHAT], **lifted)
        if GAMES in found and _could_share_syncs(nc, found[GAMES]):
            await js.update_stream(found[GAMES], allow_atomic=True)
        for name in [name for name in STREAMS if name not in found]:
            config = StreamConfig(name, f"{_MARK}{FORMAT}", num_replicas=replicas, **STREAMS[name])
            # From the start, since others may be creating the same stream at this moment.
            config.allow_atomic = (name == GAMES and _could_share_syncs(nc, config)) or None
            await js.add_stream(config)
    except nats.errors.Error as error:
        cause = getattr(error, "description", None)
        if isinstance(error, _NO_LEADER) and (replicas > 1 or not cause):
            raise Unavailable("JetStream does not answer, or has no leader") from error
        raise _cannot_keep(cause or "no answer") from error


def _could_share_syncs(nc: Nats, games: StreamConfig) -> bool:
    """Replicas write in batches by themselves."""
    syncs_each = games.num_replicas == 1 and games.persist_mode != PersistMode.ASYNC
    return version_of(nc) >= SHARES_SYNCS and syncs_each and not games.allow_atomic


def _cannot_keep(cause: str) -> SetupError:
    return SetupError(
        f"JetStream cannot keep the games ({cause}). "
        "Check that it is enabled for this account, and that it has disk space."
    )


def _old_limits_lifted(chat: StreamConfig) -> dict[str, int]:
    old = [name for name, limit in _OLD_CHAT_LIMITS.items() if getattr(chat, name) == limit]
    return {name: 0 if name == "max_age" else -1 for name in old}


def _check(nc: Nats, stream: StreamConfig) -> None:
    check_version(version_of(nc), stream.num_replicas or 1)
    mark = (stream.description or "").removeprefix(_MARK)
    if mark.isdecimal() and int(mark) > FORMAT:
        raise SetupError(
            f"These games were stored by a later release (format {mark}; this one reads {FORMAT}). "
            "Upgrade dixit-host. Nothing was changed."
        )

"""Whether the operator's own NATS keeps an accepted move through a power cut."""

from typing import Any

import nats.errors
from msgspec import DecodeError, Struct, json
from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError
from dixit_bus.jetstream.server import SYNCS_EVERYTHING, Server, dotted, version_of
from dixit_bus.store import layout
from dixit_cli.supervisor.stream_copy import ask, stored_streams

# Only the system account may ask this, unless it exports it as infra/nats/nats-server.conf does.
_ABOUT_SERVER = "$SYS.REQ.SERVER.PING.VARZ"
_ANSWER_SECONDS = 2
_LINE = "`sync_interval: always` in the `jetstream` block of its configuration"
_THROWAWAY = "For a throwaway host, give --no-fsync."


class _Config(Struct):
    sync_always: bool = False


class _JetStream(Struct):
    config: _Config


class _Data(Struct):
    jetstream: _JetStream


class _About(Struct):
    data: _Data


async def check_syncing(nc: Nats, server: Server) -> str | None:
    """Refuses one node that is known not to sync. Returns a warning if some doubt is left."""
    await layout.prepare(nc, server.replicas)
    name = f"NATS at {server.shown}"
    games = await ask(nc, f"STREAM.INFO.{layout.GAMES}", {})
    for info in games, *(await stored_streams(nc)).values():
        if _is_unsynced(info["config"]):
            raise SetupError(
                f"The stream {info['config']['name']} is kept in memory or has `persist_mode: "
                "async`, so a power cut would lose accepted moves. Back the host up, delete the "
                f"stream, and restore. {_THROWAWAY}"
            )
    syncs = await _syncs(nc, games.get("cluster", {}).get("leader"))
    if syncs is None:
        return (
            f"{name} does not tell this account whether it syncs. A power cut can lose accepted "
            f"moves unless it has {_LINE}. To let the host check, import {_ABOUT_SERVER} from the "
            "system account, as the sample configuration does."
        )
    if not syncs and games["config"]["num_replicas"] == 1:
        raise SetupError(
            f"{name} does not sync, so a power cut would lose accepted moves. "
            f"Put {_LINE}, and restart it. {_THROWAWAY}"
        )
    if not syncs:
        return f"{name} does not sync, so a power cut on its nodes can lose moves. Put {_LINE}."
    if version_of(nc) < SYNCS_EVERYTHING:
        return (
            f"nats-server {dotted(version_of(nc))} does not sync a file that it rewrites after a "
            f"game is deleted or archived. Upgrade it to {dotted(SYNCS_EVERYTHING)} or later."
        )
    return None


def _is_unsynced(config: dict[str, Any]) -> bool:
    ours = layout.is_ours(config["name"])
    return ours and (config["storage"] != "file" or config.get("persist_mode") == "async")


async def _syncs(nc: Nats, node: str | None) -> bool | None:
    """`node` is the one that keeps the games, which need not be the one that we talk to."""
    question = json.encode({"server_name": node, "exact_match": True} if node else {})
    try:
        reply = await nc.request(_ABOUT_SERVER, question, _ANSWER_SECONDS)
        return json.decode(reply.data, type=_About).data.jetstream.config.sync_always
    except (nats.errors.Error, DecodeError):
        return None

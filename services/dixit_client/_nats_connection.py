"""Connecting to NATS, and saying why that failed."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import nats.errors
from nats.aio.client import Client as Nats

from dixit_client._wire import CLOSED, RefusedError
from dixit_schemas import subjects
from dixit_schemas.adapters import BAD_CREDENTIALS, NO_GRANT
from dixit_schemas.replies import Reason, Refused, try_again

_FLUSH_SECONDS = 30


@asynccontextmanager
async def connected(url: str, options: dict[str, Any]) -> AsyncIterator[Nats]:
    """Only the first connection may give up."""
    nc = Nats()
    defaults: dict[str, Any] = {
        "reconnect_time_wait": 0.25,
        "ping_interval": 5,
        "error_cb": _keep_quiet,
    }
    at_first: dict[str, Any] = {"max_reconnect_attempts": 1}
    try:
        await nc.connect(url, **(defaults | options | at_first))
    except (nats.errors.Error, OSError) as error:
        where, cause = url.rpartition("@")[2], nc.last_error or error
        unreachable = try_again(f"NATS cannot be reached at {where} ({cause}).")
        raise RefusedError(BAD_CREDENTIALS if _turned_away(nc) else unreachable) from error
    nc.options["max_reconnect_attempts"] = options.get("max_reconnect_attempts", -1)
    try:
        yield nc
    finally:
        await nc.close()


async def check_rights(nc: Nats, adapter: str, all_games: bool) -> None:
    """The server answers no request that it forbids, which would look like a slow host."""
    not_yours = Refused(Reason.FORBIDDEN, f"These credentials are not those of `{adapter}`.")
    needed = {subjects.health(adapter, "game"): not_yours}
    if all_games:
        needed[subjects.ask_host(subjects.ALL, "games")] = NO_GRANT
    for subject, refused in needed.items():
        await nc.publish(subject)
        await nc.flush(_FLUSH_SECONDS)
        # nats-py may send the first flush's ping ahead of what was published.
        await nc.flush(_FLUSH_SECONDS)
        if forbids(nc, subject):
            raise RefusedError(refused)


def forbids(nc: Nats, subject: str) -> bool:
    return f'permissions violation for publish to "{subject}"'.lower() in _last_error(nc)


def lost_for_good(nc: Nats) -> Refused | None:
    if nc.is_connected:
        return None
    return BAD_CREDENTIALS if _turned_away(nc) else CLOSED if nc.is_closed else None


def _turned_away(nc: Nats) -> bool:
    return "authorization" in _last_error(nc)


def _last_error(nc: Nats) -> str:
    return str(nc.last_error).lower()


async def _keep_quiet(error: Exception) -> None:
    """nats-py would log a traceback four times a second in an outage. The calls report it."""

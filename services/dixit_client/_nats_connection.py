"""Connecting to NATS, and saying why that failed."""

from collections import deque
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
_ATTEMPTS_AFTER_RESET = 10


def without_login(url: str) -> tuple[str, dict[str, Any]]:
    """The address, and its login as options. A password may hold what a URL cannot."""
    scheme, slashes, rest = url.partition("://") if "://" in url else ("", "", url)
    login, _, address = rest.rpartition("@")
    user, colon, password = login.partition(":")
    options = {"user": user, "password": password} if colon else {"token": login} if login else {}
    return scheme + slashes + address, options


@asynccontextmanager
async def connected(url: str, options: dict[str, Any]) -> AsyncIterator[Nats]:
    """Only the first connection may give up."""
    nc = await _connect(url, options)
    nc.options["max_reconnect_attempts"] = options.get("max_reconnect_attempts", -1)
    try:
        yield nc
    finally:
        await nc.close()


async def _connect(url: str, options: dict[str, Any]) -> Nats:
    errors: deque[Exception] = deque(maxlen=10)

    # nats-py's own callback would log a traceback four times a second in an outage.
    async def note(error: Exception) -> None:
        errors.append(error)
        if theirs := options.get("error_cb"):
            await theirs(error)

    defaults: dict[str, Any] = {"reconnect_time_wait": 0.25, "ping_interval": 5}
    ours: dict[str, Any] = {"max_reconnect_attempts": 1, "error_cb": note}
    for _ in range(_ATTEMPTS_AFTER_RESET):
        try:
            return await nats.connect(url, **(defaults | options | ours))
        except (nats.errors.Error, OSError) as error:
            cause = errors[-1] if errors else error
        if any(map(_turns_away, (*errors, cause))):
            raise RefusedError(BAD_CREDENTIALS)
        # The server hangs up on wrong credentials, and the reset can overtake its reason.
        if not isinstance(cause, ConnectionResetError | BrokenPipeError):
            break
    raise RefusedError(try_again(f"NATS cannot be reached at {url} ({cause}).")) from cause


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
    return f'permissions violation for publish to "{subject}"'.lower() in str(nc.last_error).lower()


def lost_for_good(nc: Nats) -> Refused | None:
    if nc.is_connected:
        return None
    return BAD_CREDENTIALS if _turns_away(nc.last_error) else CLOSED if nc.is_closed else None


def _turns_away(error: Exception | None) -> bool:
    return "authorization" in str(error).lower()

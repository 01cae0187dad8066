"""Telling the operator's webhook. Its address is a secret, and so is never logged."""

import asyncio
import os
import socket
from urllib.parse import urlsplit

import aiohttp
import structlog
from tenacity import AsyncRetrying, stop_after_attempt, wait_exponential

from dixit_bus.clock import now
from dixit_bus.errors import SetupError

VARIABLE = "DIXIT_WEBHOOK"
_ANSWER = aiohttp.ClientTimeout(10)
_MOST_WAITING = 100
_log = structlog.get_logger()


class Webhook:
    def __init__(self, url: str) -> None:
        self._url = url
        self._waiting: asyncio.Queue[dict[str, object]] = asyncio.Queue(_MOST_WAITING)

    def send(self, trouble: str, words: str, over: bool) -> None:
        # Slack and Mattermost show `text`, and Discord shows `content`.
        text = f"dixit-host on {socket.gethostname()}: {words}"
        about = {"trouble": trouble, "over": over, "time": now().isoformat(timespec="seconds")}
        if self._waiting.full():
            self._waiting.get_nowait()
        self._waiting.put_nowait({"text": text, "content": text, **about})

    async def deliver(self) -> None:
        """For ever, in order."""
        while True:
            message = await self._waiting.get()
            retrying = AsyncRetrying(
                stop=stop_after_attempt(6), wait=wait_exponential(), reraise=True
            )
            try:
                await retrying(self._post, message)
            except (aiohttp.ClientError, TimeoutError) as error:
                reason = getattr(error, "status", None) or type(error).__name__
                _log.error("the webhook did not take a message", reason=reason)

    async def _post(self, message: dict[str, object]) -> None:
        async with aiohttp.ClientSession(timeout=_ANSWER, raise_for_status=True) as http:
            (await http.post(self._url, json=message)).close()


def configured() -> Webhook | None:
    if not (url := os.environ.get(VARIABLE, "").strip()):
        return None
    if urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).netloc:
        raise SetupError(f"{VARIABLE} must be an address that begins with https:// or http://.")
    return Webhook(url)

"""The homeserver, through matrix-nio. Its failures are raised, and none of them holds the token."""

import asyncio
import json
from collections.abc import Awaitable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import aiohttp
import nio
from nio.store import SqliteStore

Json = dict[str, Any]

TIMELINE_EVENTS = 20
_ANSWER_SECONDS = 30
_NOTHING = {"not_types": ["*"]}
_FILTER = {
    "presence": _NOTHING,
    "account_data": _NOTHING,
    "room": {
        "ephemeral": _NOTHING,
        "account_data": _NOTHING,
        "timeline": {"limit": TIMELINE_EVENTS},
    },
}


class MatrixError(Exception):
    """`status` is HTTP's, or 0 if there was no answer. `body` is the answer, if it is known."""

    def __init__(self, message: str, status: int = 0, body: Json | None = None) -> None:
        super().__init__(message)
        self.status, self.body = status, body or {}

    @property
    def is_passing(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


class Homeserver:
    """`keys` is the folder for the device's encryption keys."""

    def __init__(self, url: str, user: str, keys: Path) -> None:
        config = nio.AsyncClientConfig(
            store=SqliteStore, max_timeouts=2, request_timeout=_ANSWER_SECONDS
        )
        self.nio = nio.AsyncClient(url, user, store_path=str(keys), config=config)
        self._synced = asyncio.Condition()
        self._keys = asyncio.Lock()

    @property
    def me(self) -> str:
        return str(self.nio.user_id)

    async def aclose(self) -> None:
        await self.nio.close()

    async def ask(self, request: Awaitable[Any]) -> Any:
        """One of nio's calls."""
        answer = await self._reach(request)
        error = answer[0] if isinstance(answer, tuple) else answer
        if isinstance(error, nio.ErrorResponse):
            said = error.message if error.status_code else None
            raise self._refusal(error.transport_response.status, {"error": said})
        return answer

    async def post(self, path: str, body: Json, method: str = "POST") -> Json:
        """For what nio lacks. Unlike nio, it does not wait out a rate limit."""
        headers = {"Authorization": f"Bearer {self.nio.access_token}"}
        request = self.nio.send(method, f"/_matrix/client/v3{path}", json.dumps(body), headers)
        response = await self._reach(request)
        answer: Json = await self._reach(self.nio.parse_body(response))
        if response.status != 200:
            raise self._refusal(response.status, answer)
        return answer

    async def sync(self, since: str | None, first: bool) -> nio.SyncResponse:
        """nio keeps no rooms over a restart, so the `first` must bring their whole state."""
        wait = 0 if first else 1000 * _ANSWER_SECONDS
        news = await self.ask(self.nio.sync(wait, _FILTER, since, full_state=first or None))
        for room in news.rooms.leave:
            self.nio.rooms.pop(room, None)
        # nio overlooks a count of 0, and then nobody could begin to talk to this device.
        if news.device_key_count.signed_curve25519 == 0:
            self.nio.olm.uploaded_key_count = 0
        await self.tend_keys()
        async with self._synced:
            self._synced.notify_all()
        return news

    async def until_known(self, room: str, member: str) -> None:
        """Nothing can be encrypted for a room until a sync has shown it and its members."""
        rooms = self.nio.rooms
        async with asyncio.timeout(_ANSWER_SECONDS), self._synced:
            await self._synced.wait_for(lambda: room in rooms and member in rooms[room].users)

    async def tend_keys(self) -> None:
        async with self._keys:
            if self.nio.should_upload_keys:
                await self.ask(self.nio.keys_upload())
            if self.nio.should_query_keys:
                await self.ask(self.nio.keys_query())
            if self.nio.should_claim_keys:
                await self.ask(self.nio.keys_claim(self.nio.get_users_for_key_claiming()))
            await self._reach(self.nio.send_to_device_messages())

    async def send_in_the_clear(self, room: str, content: Json, key: str) -> None:
        path = f"/rooms/{quote(room, '')}/send/m.room.message/{quote(key, '')}"
        await self.post(path, content, "PUT")

    async def keys_of(self, user: str) -> Json:
        return await self.post("/keys/query", {"device_keys": {user: []}})

    async def _reach(self, request: Awaitable[Any]) -> Any:
        try:
            return await request
        except (aiohttp.ClientError, OSError) as error:
            # aiohttp's errors may carry the request's headers.
            cause = type(error).__name__
            raise MatrixError(f"{self.nio.homeserver} cannot be reached ({cause}).") from None

    def _refusal(self, status: int, body: Json) -> MatrixError:
        said = (
            body.get("error") or body.get("msg") or "not as a homeserver would. Check the address."
        )
        return MatrixError(f"{self.nio.homeserver} answered {status}: {said}", status, body)

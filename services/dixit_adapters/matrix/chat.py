"""The kit's messages as Matrix events."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from io import BytesIO
from weakref import WeakValueDictionary

from PIL import Image

from dixit_adapters.matrix.homeserver import Homeserver, Json, MatrixError
from dixit_adapters.matrix.rooms import Rooms
from dixit_client import RefusedError
from dixit_client.kit import HTML, PLAIN, Chat, Message, Picture, UndeliverableError

log = logging.getLogger(__name__)

_KEY = "dixit.key"
# A hand's address names its cards, and an app's link preview would send it to the homeserver.
_PLAIN = replace(PLAIN, image="")
# An event has at most 65,536 bytes, and encryption adds a third.
_CONTENT_BYTES = 44_000
_DESCRIPTION_CHARACTERS = 3000
_REPEATS_ARE_DROPPED_FOR = timedelta(minutes=10)
_LOOKED_AT = 200


class MatrixChat(Chat):
    """Each event's transaction id is its message's key, so the homeserver drops a repeat."""

    fetch: Callable[[Picture], Awaitable[bytes]]

    def __init__(self, server: Homeserver, rooms: Rooms) -> None:
        self._server, self._rooms = server, rooms
        self._sending: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def post(self, channel: str, message: Message) -> None:
        with _lasting_failures():
            await self._show(channel, message)

    async def whisper(self, user: str, message: Message) -> None:
        with _lasting_failures():
            await self._show(await self._rooms.private(user), message, only_for=user)

    async def was_posted(self, channel: str, message: Message) -> bool:
        """A homeserver forgets transaction ids after a while."""
        if not message.time or datetime.now(UTC) - message.time < _REPEATS_ARE_DROPPED_FOR:
            return False
        own = {"senders": [self._server.me]}
        with _lasting_failures():
            asked = self._server.nio.room_messages(channel, limit=_LOOKED_AT, message_filter=own)
            events = (await self._server.ask(asked)).chunk
        return any(event.source.get("content", {}).get(_KEY) == message.key for event in events)

    async def _show(self, room_id: str, message: Message, only_for: str | None = None) -> None:
        async def send(content: Json, key: str) -> None:
            await self._server.tend_keys()
            if only_for and self._rooms.user_in(room_id) != only_for:
                raise MatrixError("The direct chat is private no longer.")
            # With `m.mentions`, no app looks in the text for names or @room.
            content = {"m.mentions": {}, _KEY: key} | content
            sending = self._server.nio.room_send(
                room_id, "m.room.message", content, key, ignore_unverified_devices=True
            )
            try:
                await self._server.ask(sending)
            finally:
                # After a failed claim of keys, nio would wait for this for ever.
                self._server.nio.sharing_session.pop(room_id, None)

        async with self._sending.setdefault(room_id, asyncio.Lock()):
            if (room := self._server.nio.rooms.get(room_id)) is None:
                raise UndeliverableError("the bot is not in that room")
            if message.picture and (image := await self._upload(message.picture, room.encrypted)):
                await send(image, f"{message.key}-picture")
            await send(text_of(message), message.key)

    async def _upload(self, picture: Picture, encrypt: bool) -> Json | None:
        """None if it can never be shown. The text lists the cards all the same."""
        try:
            data = await self.fetch(picture)
            uploading = self._server.nio.upload(
                BytesIO(data), "image/jpeg", encrypt=encrypt, filesize=len(data)
            )
            stored, keys = await self._server.ask(uploading)
        except (RefusedError, MatrixError) as error:
            if error.retryable if isinstance(error, RefusedError) else error.is_passing:
                raise
            log.warning("A picture is left out: %s", error)
            return None
        width, height = Image.open(BytesIO(data)).size
        alt = picture.title if picture.captions.items else picture.description
        url = {"url": stored.content_uri}
        return {
            "msgtype": "m.image",
            "body": _PLAIN.text(alt)[:_DESCRIPTION_CHARACTERS],
            "info": {"mimetype": "image/jpeg", "size": len(data), "w": width, "h": height},
        } | ({"file": keys | url} if encrypt else url)


def text_of(message: Message) -> Json:
    """A notice rings no phone. A hand should, and so should word that it could not be sent."""
    pinged = list(message.awaited) if message.kind == "news" else []
    content = {
        "msgtype": "m.text" if pinged or message.kind == "hand" else "m.notice",
        "m.mentions": {"user_ids": pinged} if pinged else {},
        "format": "org.matrix.custom.html",
    }
    for limit in (None, 6000, 3000, 1500):
        content["body"] = _PLAIN.render(message, limit)
        content["formatted_body"] = HTML.render(message, limit)
        if len(json.dumps(content)) <= _CONTENT_BYTES:
            break
    return content


@contextmanager
def _lasting_failures() -> Iterator[None]:
    try:
        yield
    except MatrixError as error:
        # A token that has run out must not cost a post: the next login sends it.
        if error.is_passing or error.status == 401:
            raise
        raise UndeliverableError(str(error)) from None

"""Posting in Discord's channels and threads."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from io import BytesIO

import discord
from cachetools import LRUCache

from dixit_adapters.discord.layout import PICTURE_FILE, layout, number_of
from dixit_client import RefusedError
from dixit_client.kit import Chat, Message, Picture, UndeliverableError

log = logging.getLogger("dixit_adapters.discord")

# Votes come in bursts, and Discord allows a channel only a few edits in a row.
_EDIT_AFTER_SECONDS = 1.0
_SEARCHED_MESSAGES = 500
_CLOCKS_MAY_DIFFER = timedelta(minutes=1)


class Channels(Chat):
    prefix = None

    def __init__(self, bot: discord.Client, fetch: Callable[[Picture], Awaitable[bytes]]) -> None:
        self._bot, self._fetch = bot, fetch
        self._posted: LRUCache[str, int] = LRUCache(10_000)
        self._wanted: dict[str, Message] = {}
        self._editing: dict[str, asyncio.Task[None]] = {}

    async def post(self, channel: str, message: Message) -> None:
        # The lobby's own post shows who is there.
        if message.kind == "roster":
            return
        files = await self.files(message)
        try:
            sent = await self._channel(channel).send(
                view=layout(message, bool(files)),
                files=files,
                # Discord drops a repeat of this for some minutes.
                nonce=message.key,
                allowed_mentions=_only(message.awaited),
            )
        except discord.HTTPException as error:
            if error.status >= 500 or error.status in (401, 429):
                raise
            raise UndeliverableError(error.text) from error
        self._posted[message.key] = sent.id

    async def was_posted(self, channel: str, message: Message) -> bool:
        return message.kind == "roster" or await self._find(channel, message) is not None

    async def edit(self, channel: str, message: Message) -> None:
        self._wanted[message.key] = message
        if message.key not in self._editing:
            self._editing[message.key] = asyncio.create_task(self._edit(channel, message.key))

    async def files(self, message: Message) -> list[discord.File]:
        """If the picture cannot be had, its captions stand in and the game goes on."""
        if message.picture is None:
            return []
        try:
            return [discord.File(BytesIO(await self._fetch(message.picture)), PICTURE_FILE)]
        except RefusedError as error:
            log.warning("A picture is left out: %s", error)
            return []

    async def aclose(self) -> None:
        for task in (tasks := list(self._editing.values())):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _edit(self, channel: str, key: str) -> None:
        try:
            while key in self._wanted:
                await asyncio.sleep(_EDIT_AFTER_SECONDS)
                message = self._wanted.pop(key)
                if id := await self._find(channel, message):
                    files = await self.files(message)
                    post = self._channel(channel).get_partial_message(id)
                    view = layout(message, bool(files))
                    await post.edit(view=view, attachments=files, allowed_mentions=_only(()))
        except Exception as error:
            self._wanted.pop(key, None)
            log.warning("Cannot edit a post in %s: %r", channel, error)
        finally:
            del self._editing[key]

    async def _find(self, channel: str, message: Message) -> int | None:
        """A bot may read its own messages with no privileged intent."""
        if message.key in self._posted:
            return self._posted[message.key]
        after = message.time and message.time - _CLOCKS_MAY_DIFFER
        history = self._channel(channel).history(limit=_SEARCHED_MESSAGES, after=after)
        try:
            async for old in history:
                boxes = (box.id for box in old.components if isinstance(box, discord.Container))
                if old.author == self._bot.user and number_of(message) in boxes:
                    self._posted[message.key] = old.id
                    return old.id
        except (discord.Forbidden, discord.NotFound):
            pass
        return None

    def _channel(self, channel: str) -> discord.PartialMessageable:
        if not channel.isdecimal():
            raise UndeliverableError("That is no Discord channel's id.")
        return self._bot.get_partial_messageable(int(channel))


def _only(users: tuple[str, ...]) -> discord.AllowedMentions:
    people = [discord.Object(int(user)) for user in users]
    return discord.AllowedMentions(everyone=False, roles=False, users=people, replied_user=False)

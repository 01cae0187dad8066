"""Which rooms the bot joins, and which of them are fit for a hand."""

import asyncio
import logging
from collections.abc import Collection
from weakref import WeakValueDictionary

import nio
from cachetools import TTLCache

from dixit_adapters.matrix.account import KeptPlace
from dixit_adapters.matrix.homeserver import Homeserver, MatrixError

log = logging.getLogger(__name__)

_ASK_AGAIN_SECONDS = 3600
_ENCRYPTION = {"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


class Rooms:
    """A room of two may be a table that waits for its guests. So only one that was made as a
    direct chat is private. The bot leaves that as soon as anyone else could come in.

    `allowed` are the users and servers that may invite the bot to a table's room, or `*`.
    """

    def __init__(self, server: Homeserver, kept: KeptPlace, allowed: Collection[str]) -> None:
        self._server, self._kept, self._allowed = server, kept, allowed
        self._direct = kept.place.direct
        self._unwilling: TTLCache[str, bool] = TTLCache(10_000, _ASK_AGAIN_SECONDS)
        self._opening: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def user_in(self, room_id: str) -> str | None:
        """The one person who can read this room, if it is a direct chat."""
        user, room = self._direct.get(room_id), self._server.nio.rooms.get(room_id)
        if user is None or room is None:
            return None
        closed = room.join_rule == "invite" and room.history_visibility != "world_readable"
        return user if closed and room.users.keys() == {user, self._server.me} else None

    def is_spoilt(self, room_id: str) -> bool:
        """Whether it was a direct chat, and its user has left or let others in."""
        return room_id in self._direct and self.user_in(room_id) is None

    async def leave(self, room_id: str) -> None:
        """Whoever has declined or left their direct chat is not invited again at every turn."""
        user, room = self._direct.get(room_id), self._server.nio.rooms.get(room_id)
        if user and room and user not in room.users:
            self._unwilling[user] = True
        await self._server.ask(self._server.nio.room_leave(room_id))

    def forget(self, room_id: str) -> None:
        self._direct.pop(room_id, None)

    def prefer(self, room_id: str) -> None:
        """Of someone's direct chats, answer in the one in which they wrote."""
        if room_id in self._direct:
            self._direct[room_id] = self._direct.pop(room_id)

    def find(self, user: str) -> str | None:
        theirs = [room for room in self._direct if self._direct[room] == user]
        return next(filter(self.user_in, reversed(theirs)), None)

    async def private(self, user: str) -> str:
        """Their direct chat, which is opened if need be."""
        async with self._opening.setdefault(user, asyncio.Lock()):
            if room_id := self.find(user):
                return room_id
            if user in self._unwilling:
                raise MatrixError("They take no invitation.", 403)
            try:
                return await self._open(user)
            except MatrixError as error:
                if not error.is_passing:
                    self._unwilling[user] = True
                raise

    async def answer_invitation(self, room_id: str, invitation: nio.InviteMemberEvent) -> None:
        server, sender = self._server, invitation.sender
        direct = invitation.content.get("is_direct") is True
        acquainted = any(sender in room.users for room in server.nio.rooms.values())
        allowed = not {"*", sender, sender.partition(":")[2]}.isdisjoint(self._allowed)
        if not (allowed or (direct and acquainted)):
            log.warning("Declined an invitation from %r, whom --allow does not name.", sender)
            return await self.leave(room_id)
        self.forget(room_id)
        if direct:
            self._direct[room_id] = sender
            await self._kept.save()
        await server.ask(server.nio.join(room_id))
        return None

    async def _open(self, user: str) -> str:
        """It is encrypted, unless they have no app that could read it."""
        devices = (await self._server.keys_of(user)).get("device_keys", {}).get(user)
        wanted = {
            "preset": "private_chat",
            "is_direct": True,
            "invite": [user],
            "initial_state": [_ENCRYPTION] if devices else [],
            "power_level_content_override": {"invite": 100},
        }
        room_id: str = (await self._server.post("/createRoom", wanted))["room_id"]
        try:
            await self._server.until_known(room_id, user)
        except TimeoutError:
            raise MatrixError("They have declined the invitation.", 403) from None
        self._direct[room_id] = user
        await self._kept.save()
        return room_id

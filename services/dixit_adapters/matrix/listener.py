"""What people write, from the homeserver to the kit: in order, and also what came in an outage."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import nio
from cachetools import LRUCache

from dixit_adapters.matrix.account import KeptPlace
from dixit_adapters.matrix.chat import text_of
from dixit_adapters.matrix.homeserver import Homeserver, MatrixError
from dixit_adapters.matrix.lanes import Lanes
from dixit_adapters.matrix.rooms import Rooms
from dixit_client.kit import Kit, Message, Sender

_KEY_SECONDS = 5
_PAGES_OF_A_GAP = 20
_SITS_DOWN = re.compile(r"\s*!\s*(new|join|enter)\b", re.IGNORECASE)
_QUOTED = re.compile(r"\A(>.*\n)+\n")


class Listener:
    """The place moves only past what is dealt with. What comes again after a crash acts once."""

    def __init__(
        self, server: Homeserver, kept: KeptPlace, rooms: Rooms, kit: Kit, tasks: asyncio.TaskGroup
    ) -> None:
        self._server, self._kept, self._rooms, self._kit = server, kept, rooms, kit
        self._tasks, self._lanes = tasks, Lanes(tasks)
        self._since = kept.place.since
        self._moving: asyncio.Task[None] | None = None
        self._unreadable: LRUCache[str, bool] = LRUCache(10_000)

    async def run(self, news: nio.SyncResponse) -> None:
        """`news` is the first sync's. It ends only by raising."""
        while True:
            await self._take(news)
            self._since = news.next_batch
            if self._moving is None or self._moving.done():
                self._moving = self._tasks.create_task(self._move_on())
            news = await self._server.sync(self._since, first=False)

    async def _move_on(self) -> None:
        while (since := self._since) != self._kept.place.since:
            if unfinished := self._lanes.unfinished():
                await asyncio.wait(unfinished)
            self._kept.place.since = since
            await self._kept.save()

    async def _take(self, news: nio.SyncResponse) -> None:
        for room_id, invited in news.rooms.invite.items():
            for event in filter(self._invites_me, invited.invite_state):
                self._lanes.add(room_id, partial(self._rooms.answer_invitation, room_id, event))
        for room_id in news.rooms.leave:
            self._rooms.forget(room_id)
        for room_id, joined in news.rooms.join.items():
            if self._rooms.is_spoilt(room_id):
                self._lanes.add(room_id, partial(self._rooms.leave, room_id))
                continue
            # With no place to go on from, what is there was for an earlier life of the bot's.
            for event in await self._new_in(room_id, joined.timeline) if self._since else ():
                if isinstance(event, nio.RoomMessageText | nio.MegolmEvent):
                    self._lanes.add(room_id, partial(self._hear, room_id, event))

    async def _new_in(self, room_id: str, timeline: nio.Timeline) -> list[nio.Event]:
        """A sync has only the latest events, and in a new room some from before the invitation."""
        events, start = list(timeline.events), timeline.prev_batch if timeline.limited else None
        for _ in range(_PAGES_OF_A_GAP):
            if not start or any(map(self._invites_me, events)):
                break
            try:
                asked = self._server.nio.room_messages(room_id, start, self._since, limit=100)
                page = await self._server.ask(asked)
            except MatrixError as error:
                if error.is_passing:
                    raise
                break
            events, start = [*reversed(page.chunk), *events], page.chunk and page.end
        invitations = [place for place, event in enumerate(events) if self._invites_me(event)]
        return events[max(invitations, default=0) :]

    def _invites_me(self, event: nio.Event) -> bool:
        about_members = isinstance(event, nio.InviteMemberEvent | nio.RoomMemberEvent)
        return about_members and (event.state_key, event.membership) == (self._server.me, "invite")

    async def _hear(self, room_id: str, event: nio.Event) -> None:
        if event.sender == self._server.me:
            return
        if isinstance(event, nio.MegolmEvent):
            event = await self._decrypt_late(room_id, event)
        room = self._server.nio.rooms.get(room_id)
        if not (room and isinstance(event, nio.RoomMessageText)) or self._rooms.is_spoilt(room_id):
            return
        relation = event.source["content"].get("m.relates_to")
        if isinstance(relation, dict) and relation.get("rel_type") == "m.replace":
            return
        text = _QUOTED.sub("", event.body) if relation else event.body
        member, private = room.users.get(event.sender), self._rooms.user_in(room_id) == event.sender
        name = (member and member.display_name) or event.sender[1:].partition(":")[0]
        sent = datetime.fromtimestamp(event.server_timestamp / 1000, UTC)
        self._rooms.prefer(room_id)
        sender = Sender(event.sender, name, None if private else room_id)
        await self._kit.hear(sender, text, id=event.event_id, sent=sent)
        if not private and _SITS_DOWN.match(text) and not self._rooms.find(event.sender):
            # So that they can accept the direct chat now, and not while their first deadline runs.
            greeted = sender._replace(channel=None)
            await self._kit.hear(greeted, "hand", id=f"{event.event_id} greeting")

    async def _decrypt_late(self, room_id: str, event: nio.MegolmEvent) -> nio.Event | None:
        """A key may come after its message. If none does, its sender is told once, in the clear."""
        event.room_id, patience = room_id, 0 if event.session_id in self._unreadable else 10
        for pause in (0, *[_KEY_SECONDS / 10] * patience):
            await asyncio.sleep(pause)
            with suppress(nio.EncryptionError):
                return self._server.nio.decrypt_event(event)
        if patience:
            self._unreadable[event.session_id] = True
            notice = text_of(Message.of("refusal", self._kit.words(room_id)("undecryptable")))
            notice["m.relates_to"] = {"m.in_reply_to": {"event_id": event.event_id}}
            await self._server.send_in_the_clear(room_id, notice, event.event_id)
        return None

"""People on Matrix, who know only what their apps show them, and the bot as its own process."""

import asyncio
import json
import re
import subprocess
from dataclasses import dataclass

import nio
from nio.crypto import decrypt_attachment
from nio.store import SqliteMemoryStore

from infra.bench.rig import DIXIT_HOST
from tests.adapters.matrix.synapse import NAME
from tests.support.hosts import environment
from tests.support.waiting import eventually

BOT = f"@dixit:{NAME}"
PASSWORD = "a password for tests"
ENCRYPTION = {"type": "m.room.encryption", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


@dataclass
class Seen:
    room: str
    content: dict
    encrypted: bool

    @property
    def text(self):
        return self.content["body"]


class Person:
    """`seen` holds the bot's messages. They accept its invitations."""

    def __init__(self, synapse, name, encrypts=True):
        config = nio.AsyncClientConfig(store=SqliteMemoryStore, encryption_enabled=encrypts)
        self.app = nio.AsyncClient(synapse.url, name.lower(), config=config)
        self.app.add_event_callback(self._see, (nio.RoomMessage, nio.RoomEncryptedMedia))
        self.app.add_event_callback(self._accept, nio.InviteMemberEvent)
        self.name, self.id, self.seen, self.left = name, f"@{name.lower()}:{NAME}", [], set()
        self.app.add_response_callback(self._note_leaving, nio.SyncResponse)

    async def __aenter__(self):
        await self.app.register(self.name.lower(), PASSWORD)
        await self.app.set_displayname(self.name)
        if self.app.should_upload_keys:
            await self.app.keys_upload()
        self._syncing = asyncio.create_task(self.app.sync_forever(30_000))
        return self

    async def __aexit__(self, *_):
        self._syncing.cancel()
        await asyncio.wait([self._syncing])
        await self.app.close()

    async def _see(self, room, event):
        if event.sender == BOT:
            self.seen.append(Seen(room.room_id, event.source["content"], event.decrypted))

    async def _accept(self, room, event):
        if event.state_key == self.id:
            await self.app.join(room.room_id)

    async def _note_leaving(self, response):
        for room, news in response.rooms.join.items():
            for event in news.timeline.events:
                if getattr(event, "membership", None) == "leave" and event.state_key == BOT:
                    self.left.add(room)

    async def open_room(self, *guests, encrypted=False, direct=False):
        state = [ENCRYPTION] if encrypted else []
        made = await self.app.room_create(invite=guests, initial_state=state, is_direct=direct)

        def everyone_has_answered():
            room = self.app.rooms.get(made.room_id)
            joined = room and room.users.keys() - room.invited_users.keys()
            return made.room_id in self.left or joined == {self.id, *guests}

        await eventually(everyone_has_answered, "the guests")
        return made.room_id

    async def say(self, room, text):
        await eventually(lambda: room in self.app.rooms and not self.app.should_query_keys)
        content = {"msgtype": "m.text", "body": text}
        sent = await self.app.room_send(
            room, "m.room.message", content, ignore_unverified_devices=True
        )
        assert isinstance(sent, nio.RoomSendResponse), sent

    def read(self, room):
        return [seen for seen in self.seen if seen.room == room]

    async def hear(self, words, room=None):
        def found():
            return [s for s in self.seen if words in s.text and room in (None, s.room)]

        return (await eventually(found, f"{self.name} to hear {words!r}"))[-1]

    async def picture(self, seen):
        file = seen.content.get("file")
        data = (await self.app.download((file or seen.content)["url"])).body
        if file:
            return decrypt_attachment(data, file["key"]["k"], file["hashes"]["sha256"], file["iv"])
        return data

    async def play(self, table, clue="Almost home", send=None):
        """Answers each hand as it says, until the end is announced."""
        done = 0
        while True:
            await eventually(lambda done=done: len(self.seen) > done, f"{self.name}'s next turn")
            seen, done = self.seen[done], done + 1
            if seen.room == table and "The game is over" in seen.text:
                return
            if seen.room != table and (move := move_for(seen.text, clue)):
                await (send(seen, move) if send else self.say(seen.room, move))


def move_for(hand, clue):
    asked = re.search(r"!(tell|play|vote)((?: N)+)", hand)
    if not (asked and "cards for" in hand):
        return None
    own = re.search(r"You played: (.*?)\.", hand)
    own = re.findall(r"\d+", own[1]) if own else []
    numbers = [n for n in re.findall(r"^• (\d+)", hand, re.MULTILINE) if n not in own]
    chosen = " ".join(numbers[: asked[2].count("N")])
    return f"{asked[1]} {chosen} {clue if asked[1] == 'tell' else ''}"


class Adapter:
    """`dixit-host matrix`. All that it prints goes to `log`."""

    def __init__(self, host, log):
        self._host, self.log, self.process = host, log, None

    def launch(self, *arguments, **variables):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*DIXIT_HOST, "matrix", *arguments],
                env=environment(DIXIT_DATA=self._host.data, **variables),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    async def start(self, *arguments, **variables):
        before = self.log.read_text().count("is ready") if self.log.exists() else 0
        self.launch(*arguments, **variables)

        def ready():
            assert self.process.poll() is None, self.log.read_text()
            return self.log.read_text().count("is ready") > before

        await eventually(ready, "the adapter")

    def login(self):
        return json.loads((self._host.data / "matrix/login.json").read_text())

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

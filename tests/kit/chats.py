"""A chat in memory, and people who know only what it shows them."""

import asyncio
import re
from contextlib import asynccontextmanager, suppress

from dixit_client.kit import PLAIN, Chat, Kit, Sender, UndeliverableError
from tests.support.waiting import eventually

SECRET = "a secret of more than 22 characters"


class Room(Chat):
    def __init__(self):
        self.posts, self.whispers, self.edits, self.shut = [], [], {}, set()

    async def post(self, channel, message):
        assert not message.secret
        self.posts.append((channel, message))

    async def whisper(self, user, message):
        if user in self.shut:
            raise UndeliverableError
        self.whispers.append((user, message))

    async def was_posted(self, channel, message):
        return any(message.key == post.key for post in self.posted(channel))

    async def edit(self, channel, message):
        self.edits[message.key] = message

    def posted(self, channel="#a", kind=None):
        return [post for to, post in self.posts if to == channel and kind in (None, post.kind)]

    def text(self, channel="#a"):
        return "\n\n".join(map(PLAIN.render, self.posted(channel)))

    def told(self, user):
        return PLAIN.render([message for to, message in self.whispers if to == user][-1])

    async def shows(self, text, channel="#a"):
        await eventually(lambda: text in self.text(channel), repr(text))

    async def hand(self, user, action, round=1):
        """The unasked message that offers this move."""

        def offer():
            hands = (message for to, message in reversed(self.whispers) if to == user)
            offers = (hand for hand in hands if hand.choices and hand.choices[0].action == action)
            return next((h for h in offers if h.choices[0].id.split(":")[2] == str(round)), None)

        return await eventually(offer, f"{user} to be asked to {action}")


class Adapter:
    """`say(user, text)` types in a channel, and `tell(user, text)` in private."""

    def __init__(self, client, url, folder, room=None):
        self.room, self.progress = room or Room(), folder / "progress.json"
        self._client, self._url = client, url

    @asynccontextmanager
    async def running(self):
        options = {"secret": SECRET, "url": self._url, "progress": self.progress}
        self.kit = Kit(self._client, self.room, **options)
        task = asyncio.create_task(self.kit.run())
        try:
            yield self.kit
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    async def say(self, user, text, channel="#a", **more):
        await self.kit.hear(Sender(user, user.title(), channel), text, **more)

    async def tell(self, user, text, **more):
        await self.say(user, text, None, **more)

    async def seat(self, users, rules="", channel="#a"):
        """Returns the game's id."""
        await self.say(users[0], f"!new {rules}", channel)
        for user in users[1:]:
            await self.say(user, "!join", channel)
        lobbies = await eventually(lambda: self.room.posted(channel, "lobby"))
        return re.search(r"/g/(\w+)", PLAIN.render(lobbies[-1]))[1]

    async def move(self, user, action, round=1, clue="a clue"):
        """With the first cards on offer."""
        choice = (await self.room.hand(user, action, round)).choices[0]
        numbers = [option.number for option in choice.options[: choice.fewest]]
        numbers += numbers * bool(choice.red_card)
        before = len(self.room.whispers)
        await self.tell(user, " ".join(map(str, [action, *numbers, *[clue] * bool(choice.text)])))
        assert (user, "moved") in [(to, told.kind) for to, told in self.room.whispers[before:]]

    async def play_round(self, teller, others, round=1, clue="a clue"):
        await self.move(teller, "tell", round, clue)
        for action in ("play", "vote"):
            await asyncio.gather(*(self.move(user, action, round) for user in others))

"""What an adapter gives the kit."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from dixit_client.kit._message import Message


class Sender(NamedTuple):
    """`user` and `channel` are the chat's lasting ids. A private message has no channel."""

    user: str
    name: str
    channel: str | None = None


class UndeliverableError(Exception):
    """Trying again cannot help: the bot was sent away, say, or the user takes no messages."""


class Chat(ABC):
    """One chat service. Any exception but `UndeliverableError` is taken for a passing one.

    `prefix` begins a typed command. Make it None where people press buttons instead: they then get
    their hands from `Kit.choose`, and nothing is whispered.
    """

    prefix: str | None = "!"

    @abstractmethod
    async def post(self, channel: str, message: Message) -> None:
        """Show it to everyone there. Where a service drops repeats by an id, give it the `key`."""

    async def whisper(self, user: str, message: Message) -> None:
        """Show it to this user alone."""
        raise UndeliverableError

    async def was_posted(self, channel: str, message: Message) -> bool:
        """Whether a post with its `key` is there. It is asked after a crash or a failed `post`."""
        return False

    async def edit(self, channel: str, message: Message) -> None:
        """Bring the post with its `key` up to date, if the service can: who has joined or moved."""
        return

"""The Matrix adapter: the one place where its parts are wired together."""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import aclosing
from dataclasses import dataclass, field
from pathlib import Path

from dixit_adapters.matrix.account import KeptPlace, Login
from dixit_adapters.matrix.chat import MatrixChat
from dixit_adapters.matrix.homeserver import Homeserver, MatrixError
from dixit_adapters.matrix.identity import Identity
from dixit_adapters.matrix.listener import Listener
from dixit_adapters.matrix.rooms import Rooms
from dixit_client.kit import Chat, Kit

log = logging.getLogger(__name__)

_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 15
_UNSIGNED = (
    "This account has an encryption identity from another app, so some apps will not talk to the "
    "bot in encrypted rooms. If the account is the bot's alone, start it once with --new-identity."
)


@dataclass
class Bot:
    """`ready` is called whenever it has begun to listen."""

    login: Login
    keys: Path
    kept: KeptPlace
    allowed: Collection[str]
    secret: str = field(repr=False)
    make_kit: Callable[[Chat], Kit]
    ready: Callable[[], None]
    _pause: float = _FIRST_PAUSE_SECONDS

    async def run(self) -> None:
        """While the homeserver is away the kit stops too, so that the host's deadlines wait."""
        while True:
            try:
                async with aclosing(self.login.open(self.keys)) as server:
                    await self._serve(server)
            except MatrixError as error:
                if not error.is_passing:
                    raise
                log.warning("%s Trying again.", error)
            await asyncio.sleep(self._pause)
            self._pause = min(2 * self._pause, _LONGEST_PAUSE_SECONDS)

    async def _serve(self, server: Homeserver) -> None:
        news = await server.sync(self.kept.place.since, first=True)
        if not await Identity(server, self.secret).sign_device():
            log.warning(_UNSIGNED)
        rooms = Rooms(server, self.kept, self.allowed)
        chat = MatrixChat(server, rooms)
        kit = self.make_kit(chat)
        chat.fetch = kit.fetch
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(kit.run())
                await kit.ready()
                self._pause = _FIRST_PAUSE_SECONDS
                self.ready()
                await Listener(server, self.kept, rooms, kit, tasks).run(news)
        except ExceptionGroup as group:
            raise group.exceptions[0] from None

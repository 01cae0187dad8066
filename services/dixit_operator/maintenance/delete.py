"""Removing a game and everything that is kept about it."""

from nats.aio.client import Client as Nats

from dixit_bus.runtime.waking import wake
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.index import Index
from dixit_operator.backup.locations import places
from dixit_schemas.ids import GameId


async def delete_game(nc: Nats, id: GameId) -> None:
    """The index goes last, so that after a crash the game is found, and deleted, again."""
    log, index, chat = GameLog(nc), Index(nc), places(nc)["chat"]
    await log.delete(id)
    if await chat.stream.last(chat.subject(id)):
        await chat.stream.purge(chat.subject(id))
    await wake(nc, id)
    await index.remove(id, "live")
    await index.remove(id, "over")

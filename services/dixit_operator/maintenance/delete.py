"""Removing a game and everything that is kept about it."""

from datetime import datetime

from nats.aio.client import Client as Nats

from dixit_bus.runtime.waking import wake
from dixit_bus.store.chat_log import ChatLog
from dixit_bus.store.game_log import GameLog
from dixit_schemas.ids import GameId


async def delete_game(nc: Nats, id: GameId, time: datetime) -> None:
    """The index goes last, so that after a crash the game is found, and deleted, again."""
    log = GameLog(nc)
    await log.deletions.note(id, time)
    await log.delete(id)
    await wake(nc, id)
    await clear_remains(nc, id)


async def clear_remains(nc: Nats, id: GameId) -> None:
    """What is kept beside a game that is gone."""
    chat, index = ChatLog(nc), GameLog(nc).index
    if await chat.stream.counts(chat.subject(id)):
        await chat.stream.purge(chat.subject(id))
    await index.remove(id, "live")
    await index.remove(id, "over")

"""Removing a game and everything that is kept about it."""

from datetime import datetime

from msgspec import json
from nats.aio.client import Client as Nats

from dixit_bus import seat_news
from dixit_bus.runtime.waking import wake
from dixit_bus.store import remains
from dixit_bus.store.chat_log import ChatLog
from dixit_bus.store.game_log import GameLog
from dixit_bus.store.incidents import Incidents
from dixit_bus.store.index import Index
from dixit_game.feed import audience
from dixit_schemas import subjects
from dixit_schemas.ids import GameId
from dixit_schemas.listing import GameDeleted


async def delete_game(nc: Nats, id: GameId, time: datetime) -> None:
    """The index goes last, so that after a crash the game is found, and deleted, again."""
    log = GameLog(nc)
    await remains.note(nc)
    await log.deletions.note(id, time)
    await log.delete(id)
    await wake(nc, id)
    await nc.publish(seat_news.subject(id), seat_news.DELETED)
    if (entry := await log.index.peek(id)) and entry.state != "ended":
        for adapter in audience(entry.adapters):
            await nc.publish(subjects.deletion_feed(adapter, id), json.encode(GameDeleted(id)))
    await clear_remains(nc, id)


async def clear_remains(nc: Nats, id: GameId) -> None:
    """What is kept beside a game that is gone."""
    chat, index = ChatLog(nc), Index(nc)
    if await chat.stream.counts(chat.subject(id)):
        await chat.stream.purge(chat.subject(id))
    await Incidents(nc).remove(id)
    await index.remove(id, "live")
    await index.remove(id, "over")

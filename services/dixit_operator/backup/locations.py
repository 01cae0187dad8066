"""Where each kind of backup record lives on a host."""

from collections.abc import Callable
from typing import NamedTuple

from nats.aio.client import Client as Nats

from dixit_bus.jetstream.stream import Stream
from dixit_bus.store import layout
from dixit_bus.store.chat_log import ChatLog
from dixit_bus.store.game_log import GameLog, archive_subject
from dixit_bus.store.log import partition
from dixit_bus.store.settings import SETTINGS
from dixit_club.store import ClubLog
from dixit_operator.backup.file import Kind


class Place(NamedTuple):
    stream: Stream
    pattern: str
    subject: Callable[[str], str]


def places(nc: Nats) -> dict[Kind, Place]:
    log, chat, clubs = GameLog(nc), ChatLog(nc), ClubLog(nc)
    return {
        "setting": Place(Stream(nc, layout.SETTINGS), f"{SETTINGS}>", lambda name: SETTINGS + name),
        "club": Place(clubs.stream, f"{clubs.prefix}.*.*", clubs.subject),
        "tournament": Place(
            Stream(nc, layout.TOURNAMENTS),
            "dixit.log.tournament.*.*",
            lambda id: f"dixit.log.tournament.{partition(id)}.{id}",
        ),
        "commit": Place(log.stream, f"{log.prefix}.*.*", log.subject),
        "archived": Place(log.archive, "dixit.archive.game.*.*", archive_subject),
        "chat": Place(chat.stream, chat.subject("*"), chat.subject),
    }

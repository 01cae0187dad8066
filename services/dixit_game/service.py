"""The game service: the one place where its parts are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dixit_bus.service import Service
from dixit_game.chat import Chat
from dixit_game.desk import Desk
from dixit_game.host import Host
from dixit_game.reading import Reader
from dixit_schemas import requests as r
from dixit_schemas.subjects import ask_game, ask_host


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    host = Host(service.nc)
    desk, reader, chat = Desk(host), Reader(host), Chat(host)
    service.answer(ask_host("*", "create"), r.CreateRequest, desk.create)
    service.answer(ask_host("*", "games"), r.GamesRequest, reader.games)
    service.answer(ask_game("*", "command", "*"), r.CommandRequest, desk.command)
    service.answer(ask_game("*", "view", "*"), r.ViewRequest, reader.view)
    service.answer(ask_game("*", "events", "*"), r.EventsRequest, reader.events)
    service.answer(ask_game("*", "say", "*"), r.SayRequest, chat.say)
    service.answer(ask_game("*", "chat", "*"), r.ChatRequest, chat.history)
    service.report_health(host)
    async with host.running():
        yield

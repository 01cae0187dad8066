"""The game service: the one place where its parts are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dixit_bus.service import Service
from dixit_game.chat import Chat
from dixit_game.desk import Desk
from dixit_game.host import Host
from dixit_game.reading import Reader
from dixit_schemas import requests as r
from dixit_schemas.subjects import ask_host


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    host = Host(service.nc)
    desk, reader, chat = Desk(host), Reader(host), Chat(host)
    service.answer(ask_host("*", "create"), r.CreateRequest, desk.create)
    service.answer(ask_host("*", "games"), r.GamesRequest, reader.games)
    await service.answer_for_games("command", r.CommandRequest, desk.command, host.sharing)
    await service.answer_for_games("view", r.ViewRequest, reader.view, host.sharing)
    await service.answer_for_games("events", r.EventsRequest, reader.events, host.sharing)
    await service.answer_for_games("say", r.SayRequest, chat.say, host.sharing)
    await service.answer_for_games("chat", r.ChatRequest, chat.history, host.sharing)
    service.report_health(host)
    async with host.running():
        yield

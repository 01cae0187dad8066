"""The game service: the one place where its parts are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from dixit_bus.cluster import bots_membership
from dixit_bus.runtime.service import Service
from dixit_game.chat import Chat
from dixit_game.command_handler import CommandHandler
from dixit_game.queries import Reader
from dixit_game.referee import Referee
from dixit_schemas import requests as r
from dixit_schemas.subjects import ask_game, ask_host


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    referee = Referee(service.nc, service.neighbours)
    handler, reader, chat = CommandHandler(referee), Reader(referee), Chat(referee)
    service.answer(ask_host("*", "create"), r.CreateRequest, handler.create)
    service.answer(ask_host("*", "games"), r.GamesRequest, reader.games)
    service.answer(ask_host("*", "present"), r.EmptyRequest, referee.adapters.present, every=True)
    share = partial(service.answer_shared, sharing=referee.sharing)
    await share(ask_game("*", "command", "*"), r.CommandRequest, handler.command)
    await share(ask_game("*", "view", "*"), r.ViewRequest, reader.view)
    await share(ask_game("*", "events", "*"), r.EventsRequest, reader.events)
    await share(ask_game("*", "say", "*"), r.SayRequest, chat.say)
    await share(ask_game("*", "chat", "*"), r.ChatRequest, chat.history)
    sign = bots_membership.BotsMembership(service.nc).sign_for_them
    service.answer(bots_membership.SUBJECT, bots_membership.Signature, sign)
    service.report_health(referee)
    async with referee.running():
        referee.tasks.see_through(referee.gateways.watch)
        yield

"""The tournament service: the one place where its parts are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from dixit_bus.runtime.service import Service
from dixit_client import Client
from dixit_schemas import tournament_commands as c
from dixit_schemas.subjects import TOURNAMENT
from dixit_tournament.command_handler import CommandHandler
from dixit_tournament.director import Director
from dixit_tournament.queries import Reader
from dixit_tournament.round_runner import SharedByTables

# Seating thousands takes seconds. Callers wait for ten.
_PASS_ON_SECONDS = 9


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    # Tables' runners try again by themselves, and so do those who send commands.
    games = Client.on(service.nc, TOURNAMENT, patience=0)
    director = Director(service.nc, SharedByTables(games, service.rates))
    handler, reader = CommandHandler(service.nc, director, games), Reader(service.nc, director)
    service.answer(c.create_subject("*"), c.CreateTournamentRequest, handler.create)
    share = partial(service.answer_shared, sharing=director.sharing, timeout=_PASS_ON_SECONDS)
    await share(c.subject("*", "command", "*"), c.TournamentCommandRequest, handler.command)
    for subject, read in (
        (c.subject("*", "view", "*"), reader.view),
        (c.subject("*", "standings", "*"), reader.standings),
        (c.subject("*", "tables", "*"), reader.tables),
        (c.subject("*", "entrants", "*"), reader.entrants),
        (c.subject("*", "links", "*"), reader.links),
        (c.subject("*", "history", "*"), reader.history),
    ):
        await share(subject, c.TournamentQuery, reader.handler(read))
    service.report_health(director)
    async with director.running():
        yield

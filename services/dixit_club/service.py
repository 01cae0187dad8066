"""The club service: the one place where its parts are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from dixit_bus.projection.projector import Projector
from dixit_bus.runtime.service import Service
from dixit_club.command_handler import CommandHandler
from dixit_club.projection import ClubProjection
from dixit_club.queries import Reader
from dixit_club.runtime import ClubRuntime
from dixit_schemas import club_commands as c
from dixit_schemas.club_views import ANSWERS

# Callers wait for ten.
_PASS_ON_SECONDS = 9


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    clubs = ClubRuntime(service.nc)
    projection = ClubProjection(service.nc, clubs)
    projector = Projector(service.nc, projection)
    commands = CommandHandler(service.nc, clubs)
    reader = Reader(service.nc, clubs, projector, projection.rankings)
    service.answer(c.create_subject("*"), c.CreateClubRequest, commands.create)
    share = partial(service.answer_shared, sharing=clubs.sharing, timeout=_PASS_ON_SECONDS)
    await share(c.subject("*", "command", "*"), c.ClubCommandRequest, commands.command)
    for what in ANSWERS:
        await share(c.subject("*", what, "*"), c.ClubQuery, reader.handler(what))
    service.report_health(clubs)
    async with clubs.running(), projector.running():
        yield

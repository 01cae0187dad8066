"""The bots service."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from dixit_bots import settings
from dixit_bots.minds import Minds
from dixit_bots.playing import Bots
from dixit_bus.cluster.bots_membership import BotsMembership
from dixit_bus.cluster.sharing import Sharing
from dixit_bus.runtime.service import Service
from dixit_bus.runtime.tasks import Tasks
from dixit_client import Client
from dixit_schemas import subjects
from dixit_schemas.listing import Health
from dixit_schemas.requests import EmptyRequest


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    client = Client.on(service.nc, subjects.BOTS)
    minds = Minds(client, settings.model_source(), settings.vision_source())
    bots = Bots(client, Sharing(BotsMembership(service.nc)), minds, settings.pace())

    def ready() -> bool:
        return bots.following and service.nc.is_connected

    async def health(adapter: str, _: str, request: EmptyRequest) -> Health:
        # Bots follow the public feed, which has no stream sequence.
        games, sees = len(bots.games), minds.studying.sees_pictures
        return Health(service.name, service.instance, ready(), 0, games, sees_pictures=sees)

    service.metrics.following(ready, lambda: len(bots.games))
    service.answer(subjects.health("*", service.name), EmptyRequest, health, every=True)
    async with aclosing(minds), aclosing(Tasks()) as tasks:
        tasks.see_through(bots.run)
        yield

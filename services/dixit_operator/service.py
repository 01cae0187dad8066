"""The operator service: the janitor."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

import structlog

from dixit_bus.clock import now
from dixit_bus.errors import Unavailable
from dixit_bus.runtime.service import Service
from dixit_bus.runtime.tasks import Tasks
from dixit_operator.maintenance.decks import expire
from dixit_operator.maintenance.janitor import sweep
from dixit_schemas import subjects
from dixit_schemas.listing import Health
from dixit_schemas.requests import EmptyRequest

_SECONDS_BETWEEN_PASSES = 60
# It may have to read every game, so it is seldom done, and never at the start.
_SECONDS_TO_FIRST_EXPIRY, _SECONDS_BETWEEN_EXPIRIES = 600, 6 * 3600
_log = structlog.get_logger()


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    async def health(adapter: str, _: str, request: EmptyRequest) -> Health:
        return Health(service.name, service.instance, True, 0, 0)

    service.answer(subjects.health("*", service.name), EmptyRequest, health, every=True)
    async with aclosing(Tasks()) as tasks:
        tasks.start(_keep_house(service))
        tasks.start(_expire_uploads(service))
        yield


async def _expire_uploads(service: Service) -> None:
    await asyncio.sleep(_SECONDS_TO_FIRST_EXPIRY)
    while True:
        try:
            if deleted := await expire(service.nc, now()):
                _log.info("unused uploads deleted", bytes=sum(each.size for each in deleted))
        except Unavailable as error:
            _log.warning("unused uploads must wait", error=str(error))
        except Exception:
            _log.exception("unused uploads could not be deleted")
        await asyncio.sleep(_SECONDS_BETWEEN_EXPIRIES)


async def _keep_house(service: Service) -> None:
    passed = 0.0
    help = "When the janitor last finished a pass."
    service.metrics.gauge("janitor_pass_timestamp_seconds", help, lambda: passed)
    while True:
        try:
            await sweep(service.nc, now())
            passed = now().timestamp()
        except Unavailable as error:
            _log.warning("the janitor must wait", error=str(error))
        except Exception:
            _log.exception("the janitor failed")
        await asyncio.sleep(_SECONDS_BETWEEN_PASSES)

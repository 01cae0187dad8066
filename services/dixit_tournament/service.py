"""The tournament service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from dixit_bus.service import Service


@asynccontextmanager
async def setup(service: Service) -> AsyncIterator[None]:
    yield

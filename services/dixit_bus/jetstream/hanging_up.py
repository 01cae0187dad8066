"""nats-py never reconnects after the server has sent `-ERR`, as when credentials expire."""

import asyncio

from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError


async def hung_up_on(nc: Nats) -> SetupError:
    """Returns once the connection is closed for good: the process must exit, to be restarted."""
    while not nc.is_closed:
        await asyncio.sleep(0.25)
    return SetupError(f"NATS has closed the connection ({nc.last_error or 'no reason given'}).")

"""nats-py never reconnects after the server has sent `-ERR`, as when credentials expire."""

import asyncio

from nats.aio.client import Client as Nats

from dixit_bus.errors import SetupError


async def hung_up_on(*connections: Nats) -> SetupError:
    """Returns once one is closed for good: the process must exit, to be restarted."""
    while not (closed := [nc for nc in connections if nc.is_closed]):
        await asyncio.sleep(0.25)
    reason = closed[0].last_error or "no reason given"
    return SetupError(f"NATS has closed the connection ({reason}).")
